#include "tests/samples/samples.h"

#include <string.h>

enum { SLOT_SIZE = 828 };

static void put_text(struct buffer *file, size_t offset, const char *text)
{
    sample_put(file, offset, span_of(text, strlen(text) + 1));
}

static void put_word(struct buffer *file, size_t offset, size_t value)
{
    buffer_set_uint(file, offset, 2, ENDIAN_LITTLE, value);
}

static void fill_slot(struct buffer *file, size_t slot, unsigned campaign)
{
    static const char *const pilots[][2] = {
        {"Abara", "Comet"}, {"Brandt", "Dusk"},  {"Chen", "Ember"},
        {"Diaz", "Flint"},  {"Eklund", "Gale"},  {"Faure", "Heron"},
        {"Gupta", "Ibis"},  {"Haddad", "Joker"}, {"Okoro", "Lantern"},
    };
    for (size_t i = 0; i < COUNT_OF(pilots); i++) {
        size_t pilot = slot + 18 + i * 38;
        put_text(file, pilot, pilots[i][0]);
        put_text(file, pilot + 14, pilots[i][1]);
        put_word(file, pilot + 30, i % 5);
        put_word(file, pilot + 32, 3 + i);
        put_word(file, pilot + 34, 2 * i + 1);
    }
    memset(file->data + slot + 362, 0, 46);
    file->data[slot + 17] = 1;
    file->data[slot + 364] = 2;
    file->data[slot + 369] = 1;
    file->data[slot + 370] = 2; /* a ribbon as a hex editor might leave it */
    file->data[slot + 381] = 1;
    file->data[slot + 382] = 3;
    put_word(file, slot + 396, 9);
    put_word(file, slot + 412, 117);
    put_word(file, slot + 414, 2654);
    put_word(file, slot + 426, campaign);
}

SAMPLE_BUILDER(wing_commander_save)
{
    struct buffer file = {0};
    sample_noise(&file, 8 * SLOT_SIZE, 1);
    for (size_t i = 0; i < 8; i++) {
        char title[] = "game 1";
        title[5] = (char)('1' + i);
        put_text(&file, i * SLOT_SIZE, title);
        file.data[i * SLOT_SIZE + 17] = 0;
    }
    fill_slot(&file, 0, 0);
    fill_slot(&file, 2 * SLOT_SIZE, 3); /* no such campaign */
    sample_write("wing-commander/SAVEGAME.WLD", &file);
}
