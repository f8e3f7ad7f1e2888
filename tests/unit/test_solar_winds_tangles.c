/* Conversations whose strings, pointers and effects lie across each other, as a fuzzer found. */
#include "tests/unit/fixture.h"
#include "tests/unit/laws.h"

enum { TABLE_AT = 0x521, TEXT_AT = 0x541, TANGLE_SIZE = 0x60, CONVERSATIONS = 3 };

static void put_pointer(struct buffer *file, size_t at, size_t target)
{
    buffer_set_uint(file, at, 2, ENDIAN_LITTLE, target);
}

/* "x\5" is a pointer into the tangle, and "xx" one that leads nowhere. */
static void tangle(struct buffer *file, uint64_t *seed)
{
    static const uint8_t alphabet[] = "$$xxxx\5\xFF";
    const size_t start = TEXT_AT + CONVERSATIONS * 6;
    memset(file->data + TABLE_AT, 0, file->size - TABLE_AT);
    for (size_t i = 0; i < TANGLE_SIZE; i++)
        file->data[start + i] = alphabet[random_below(seed, sizeof alphabet - 1)];
    for (size_t i = 0; i < CONVERSATIONS; i++) {
        size_t header = TEXT_AT + i * 6, greetings = start + random_below(seed, TANGLE_SIZE);
        put_pointer(file, TABLE_AT + i * 2, header);
        put_pointer(file, header + 2, greetings);
        put_pointer(file, header + 4, greetings + 1 + random_below(seed, 20));
    }
}

TEST(no_edit_changes_which_files_there_are)
{
    uint64_t seed = 1;
    struct fixture talk = {0};
    struct buffer file = load_file(SAMPLES "solar-winds/BH_CONV.DAT");
    for (int round = 0; round < 600; round++) {
        tangle(&file, &seed);
        assert_stored(&talk, fixture_open_bytes(&talk, "BH_CONV.DAT", buffer_span(&file)));
        struct survey before = survey_take(talk.document, "", SIZE_MAX);
        for (size_t i = 0; i < before.count; i++) {
            laws_vary(talk.document, before.views[i].path, &(size_t){0}, true);
            struct survey after = survey_take(talk.document, "", SIZE_MAX);
            laws_compare(talk.document, &before, &after, before.views[i].path);
            ck_assert_uint_eq(after.count, before.count);
            survey_free(&after);
            document_rollback(talk.document, NULL);
        }
        survey_free(&before);
    }
    buffer_free(&file);
    fixture_close(&talk);
}
