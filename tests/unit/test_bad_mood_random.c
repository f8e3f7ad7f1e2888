/* Random edits to a character, beside a model of it that is only a list of paths and digests. */
#include "tests/unit/fixture.h"

#include <stdio.h>
#include <stdlib.h>

enum { EDITS = 1000, MOST_ITEMS = 6, PATH_SIZE = 40 };

struct model {
    struct value {
        char path[PATH_SIZE];
        uint32_t digest;
    } values[128];
    size_t count;
};

struct trial {
    struct fixture hero;
    struct model model;
    size_t item_count;
    uint64_t seed;
};

/* Drops the files whose paths start so, and returns how many there were. */
static size_t model_drop(struct model *model, const char *start)
{
    size_t old_count = model->count;
    for (size_t i = old_count; i-- > 0;)
        if (strncmp(model->values[i].path, start, strlen(start)) == 0)
            model->values[i] = model->values[--model->count];
    return old_count - model->count;
}

static void model_add(struct model *model, const char *path, struct span content)
{
    if (model->count == COUNT_OF(model->values))
        ck_abort_msg("the tree has too many files");
    struct value *value = &model->values[model->count++];
    snprintf(value->path, PATH_SIZE, "%s", path);
    value->digest = span_crc32(0, content);
}

static int observe(struct node *node, const char *path, void *model, struct error *error)
{
    if (node_is_folder(node))
        return 0;
    struct buffer content = {0};
    int result = node_read(node, &content, error);
    model_add(model, path, buffer_span(&content));
    buffer_free(&content);
    return result;
}

static struct model model_of(struct fixture *hero)
{
    struct model model = {0};
    assert_stored(hero, node_walk(fixture_find(hero, ""), "", observe, &model, &hero->error));
    return model;
}

static int compare_values(const void *a, const void *b)
{
    return strcmp(((const struct value *)a)->path, ((const struct value *)b)->path);
}

static void assert_matches_model(struct trial *trial, int edit)
{
    struct model seen = model_of(&trial->hero), *model = &trial->model;
    ck_assert_uint_eq(seen.count, model->count);
    qsort(seen.values, seen.count, sizeof *seen.values, compare_values);
    qsort(model->values, model->count, sizeof *model->values, compare_values);
    for (size_t i = 0; i < seen.count; i++)
        if (compare_values(&seen.values[i], &model->values[i]) != 0 ||
            seen.values[i].digest != model->values[i].digest)
            ck_abort_msg("after edit %d, %s is wrong", edit, model->values[i].path);
}

static void write_file(struct trial *trial, const char *path, struct buffer content)
{
    assert_stored(&trial->hero, fixture_write(&trial->hero, path, buffer_span(&content)));
    model_drop(&trial->model, path);
    model_add(&trial->model, path, buffer_span(&content));
    buffer_free(&content);
}

static void act(struct trial *trial, const char *path, enum action action)
{
    assert_stored(&trial->hero, fixture_edit(&trial->hero, path, action, span_of_string("")));
}

static void edit_text(struct trial *trial)
{
    static const char *const words[] = {"a", " rune", "épée", "\nœil"};
    bool is_story = random_below(&trial->seed, 2);
    struct buffer text = {0};
    for (uint32_t count = random_below(&trial->seed, 40); count > 0; count--)
        buffer_printf(&text, "%s",
                      words[random_below(&trial->seed, is_story && text.size ? 4 : 3)]);
    buffer_byte(&text, '\n');
    write_file(trial, is_story ? "story.txt" : "full_name", text);
}

/* A WAV, as far as its header goes, serves for every kind of data. */
static void set_or_clear(struct trial *trial, const char *path)
{
    if (random_below(&trial->seed, 3) == 0 && model_drop(&trial->model, path)) {
        act(trial, path, ACTION_REMOVE);
        return;
    }
    struct buffer wav = {0};
    buffer_printf(&wav, "RIFF....WAVE");
    for (uint32_t count = random_below(&trial->seed, 200); count > 0; count--)
        buffer_byte(&wav, (uint8_t)random_below(&trial->seed, 256));
    buffer_set_uint(&wav, 4, 4, ENDIAN_LITTLE, wav.size - 8);
    write_file(trial, path, wav);
}

static void edit_cry_or_sprites(struct trial *trial)
{
    static const char *const paths[] = {"cries/war.wav", "cries/pain.wav", "cries/death.wav",
                                        "cries/gotcha.wav", "sprites.bin"};
    set_or_clear(trial, paths[random_below(&trial->seed, COUNT_OF(paths))]);
}

static void add_item(struct trial *trial)
{
    static const char *const blank[][2] = {
        {"id", "0\n"},     {"activation", "manual\n"}, {"name", "\n"},
        {"bmw", "\n"},     {"carried", "pocket\n"},    {"size", "0\n"},
        {"weight", "0\n"}, {"armor", "0\n"},           {"nutrition", "0\n"}};
    char path[PATH_SIZE];
    snprintf(path, sizeof path, "items/%zu", ++trial->item_count);
    act(trial, path, ACTION_MAKE_FOLDER);
    for (size_t i = 0; i < COUNT_OF(blank); i++) {
        snprintf(path, sizeof path, "items/%zu/%s", trial->item_count, blank[i][0]);
        model_add(&trial->model, path, span_of_string(blank[i][1]));
    }
    /* So that items can be told apart when they move up. */
    struct buffer weight = {0};
    buffer_printf(&weight, "%u\n", random_below(&trial->seed, 65536));
    snprintf(path, sizeof path, "items/%zu/weight", trial->item_count);
    write_file(trial, path, weight);
}

static void remove_item(struct trial *trial, char *path)
{
    const size_t digit = strlen("items/");
    path[digit + 1] = '\0';
    act(trial, path, ACTION_REMOVE);
    model_drop(&trial->model, path);
    trial->item_count--;
    for (size_t i = 0; i < trial->model.count; i++) {
        char *other = trial->model.values[i].path;
        if (strncmp(other, path, digit) == 0 && other[digit] > path[digit])
            other[digit]--;
    }
}

static void edit_items(struct trial *trial)
{
    char path[PATH_SIZE];
    uint32_t number = 1 + random_below(&trial->seed, MOST_ITEMS);
    snprintf(path, sizeof path, "items/%u/script.bin", number);
    if (number > trial->item_count)
        add_item(trial);
    else if (random_below(&trial->seed, 2))
        remove_item(trial, path);
    else
        set_or_clear(trial, path);
}

static bool holds(struct span bytes, const char *text)
{
    return memmem(bytes.data, bytes.size, text, strlen(text));
}

TEST_EACH(a_thousand_edits_change_nothing_else, 3)
{
    static void (*const kinds[])(struct trial *) = {edit_text, edit_cry_or_sprites, edit_items};
    struct trial trial = {.item_count = 2, .seed = (uint64_t)_i + 1};
    fixture_open(&trial.hero, SAMPLES "bad-mood/hero.bmc");
    trial.model = model_of(&trial.hero);
    for (int edit = 0; edit < EDITS; edit++) {
        kinds[random_below(&trial.seed, COUNT_OF(kinds))](&trial);
        if (edit % 10 == 0)
            fixture_reopen(&trial.hero);
        assert_matches_model(&trial, edit);
    }
    struct span file = fixture_bytes(&trial.hero);
    ck_assert(holds(file, "<before>") && holds(file, "<after the name>"));
    /* Replaced data would have piled up to many times this. */
    ck_assert_uint_lt(file.size, 8000);
    fixture_close(&trial.hero);
}

/* Pointers at random into a few bytes, so that they share and overlap in every way. */
TEST(tangled_pointers_keep_their_contents)
{
    static const size_t pointers[] = {22, 26, 32, 36, 52, 86 + 56, 146 + 56};
    struct trial trial = {.seed = 9};
    struct buffer file = load_file(SAMPLES "bad-mood/hero.bmc");
    static const char heap[] = "ab\0RIFF\4\0\0\0WAVEcdefg\0hij";
    file.size = 206;
    buffer_append(&file, span_of(heap, sizeof heap));
    static const size_t cleared[] = {40, 48, 86 + 42, 146 + 42};
    for (size_t i = 0; i < COUNT_OF(cleared); i++)
        buffer_set_uint(&file, cleared[i], 4, ENDIAN_BIG, 0);

    static const char *const paths[] = {"story.txt", "full_name", "sprites.bin",
                                        "items/1/script.bin"};
    int stored = 0;
    for (int round = 0; round < EDITS; round++) {
        for (size_t i = 0; i < COUNT_OF(pointers); i++)
            buffer_set_uint(&file, pointers[i], 4, ENDIAN_BIG,
                            206 + random_below(&trial.seed, sizeof heap));
        assert_stored(&trial.hero, fixture_open_bytes(&trial.hero, "hero", buffer_span(&file)));
        trial.model = model_of(&trial.hero);
        size_t which = random_below(&trial.seed, COUNT_OF(paths));
        bool removes = which >= 2 && random_below(&trial.seed, 2);
        struct span content = span_of_string("new\n");
        if (fixture_edit(&trial.hero, paths[which], removes ? ACTION_REMOVE : ACTION_WRITE,
                         content) < 0) {
            assert_contains(trial.hero.error.message, "starts inside a text");
            continue;
        }
        model_drop(&trial.model, paths[which]);
        if (!removes)
            model_add(&trial.model, paths[which], content);
        assert_matches_model(&trial, round);
        stored++;
    }
    ck_assert_int_gt(stored, EDITS / 2);
    buffer_free(&file);
    fixture_close(&trial.hero);
}
