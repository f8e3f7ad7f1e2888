#include "formats/wing_commander/planets.h"

#include "formats/wing_commander/container.h"
#include "formats/wing_commander/image_set.h"
#include "formats/wing_commander/names.h"
#include "formats/wing_commander/palette.h"
#include "formats/wing_commander/sky.h"

#include <stdio.h>

enum {
    INDEX_AT = 0,
    YAW_AT = 2,
    PITCH_AT = 4,
    ROLL_AT = 6,
    SLOT_SIZE = WC_SKY_SIZE / WC_PLANET_COUNT,
    LAST_INDEX = 27,
};

/*
 * An index means the only frame of an image set. Set 0 of PLANETS.VGA is the stars and the dust,
 * so the sets count from 1 there. The Kilrathi Saga lost its planets by looking in set 0.
 */
static const struct source {
    const char *name;
    int first_index, last_index, first_set;
} sources[] = {{"PLANETS.VGA", 0, 10, 1}, {"PLANETS1.VGA", 12, LAST_INDEX, 0}};

struct wc_planets {
    bool second_archive;
    const struct palette *palette;
    struct span archives[COUNT_OF(sources)]; /* empty if missing */
    struct layer *sets[LAST_INDEX + 1];      /* unpacked when first wanted; empty if damaged */
};

static const struct source *source_of(int index)
{
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        if (index >= sources[i].first_index && index <= sources[i].last_index)
            return &sources[i];
    return NULL;
}

static size_t set_of(int index)
{
    const struct source *source = source_of(index);
    return (size_t)(index - source->first_index) + (size_t)source->first_set;
}

/* ---- Fields ---- */

static int store_index(const struct node *file, struct span bytes, struct error *error)
{
    int index = span_s16le(bytes, 0);
    if (index != WC_NO_PLANET && !source_of(index))
        return error_set(error, ERANGE, "%d has no picture; there are 0 to 10, and 12 to 27",
                         index);
    layer_write(file->layer, file->offset, bytes);
    return 0;
}

static const struct choice no_planet[] = {{"none", WC_NO_PLANET}, {0}};

/* The game does not check an index, so one without a picture could crash it. */
#define INDEX_FIELD(last)                                                                \
    {                                                                                    \
        "index", INDEX_AT, NUMBER(S16LE, 0, last),                                       \
            .choices = no_planet, .aliases = wc_planet_names, .store_bytes = store_index \
    }
static const struct field index_field = INDEX_FIELD(10),
                          wider_index_field = INDEX_FIELD(LAST_INDEX);

static const struct field angle_fields[] = {
    {"yaw", YAW_AT, NUMBER(S16LE, -360, 360)},
    {"pitch", PITCH_AT, NUMBER(S16LE, -360, 360)},
    {"roll", ROLL_AT, NUMBER(S16LE, -360, 360)},
    {0},
};

/* ---- Pictures ---- */

struct wc_planets *wc_planets_find(struct node *folder, bool second_archive)
{
    struct wc_planets *planets = node_alloc(folder, sizeof *planets);
    if (!planets)
        return NULL;
    planets->second_archive = second_archive;
    for (size_t i = 0; i < 1U + second_archive; i++) {
        struct error reason;
        struct span archive;
        if (node_companion(folder, sources[i].name, NULL, &archive, &reason) < 0 ||
            wc_container_check(archive, &reason) < 0) {
            node_warn(folder, "planets have no pictures without %s beside the file: %s",
                      sources[i].name, reason.message);
            continue;
        }
        planets->archives[i] = archive;
        if (!planets->palette && !(planets->palette = wc_palette_choose(folder)))
            return NULL;
    }
    return planets;
}

/* Gives a layer that is only ever read, or NULL if the index has no archive. */
static int open_set(const struct node *system, struct wc_planets *planets, int index,
                    struct layer **set, struct error *error)
{
    const struct source *source = source_of(index);
    *set = source ? planets->sets[index] : NULL;
    if (*set || !source || planets->archives[source - sources].size == 0)
        return 0;

    struct buffer content = {0};
    size_t used, pixels;
    int result = wc_container_unpack(planets->archives[source - sources], set_of(index), &content,
                                     &used, error);
    if (result == 0)
        result = wc_image_set_check(buffer_span(&content), &pixels, error);
    if (result < 0)
        buffer_free(&content);
    if (result == -ENOMEM)
        return result;
    if (result < 0)
        node_warn(system, "index %d has no picture, as entry %03zu of %s is no image set: %s",
                  index, set_of(index), source->name, error->message);
    result = layer_unpack((struct layer){.parent = system->layer}, &content, set, error);
    planets->sets[index] = *set;
    return result;
}

static void describe_image(const struct node *file, struct buffer *text)
{
    int index = (int)file->index;
    buffer_printf(text, "the picture that this index means; edit %s/%03zu/000.png instead",
                  source_of(index)->name, set_of(index));
}

static const struct node_type image_type = {
    .content = CONTENT_PICTURE,
    .get = picture_get,
    .describe = describe_image,
};

/* Adds image.png if the planet's picture is at hand, and notes its frame in `planet`. */
static int add_image(struct node *slot, struct wc_planets *planets, struct wc_planet *planet,
                     struct error *error)
{
    struct layer *set;
    int result = open_set(slot, planets, planet->index, &set, error);
    if (result < 0 || !set || layer_bytes(set).size == 0)
        return result;
    struct wc_entry frame = wc_container_entry(layer_bytes(set), 0);
    struct node *file = node_enter(node_add(slot, &image_type, "image.png"), set);
    node_place(file, frame.offset, frame.bytes.size);
    file->spec = &wc_frame_codec;
    file->context = planets->palette;
    file->index = (size_t)planet->index;
    planet->frame = frame.bytes;
    return 0;
}

static int get_sky(const struct node *file, struct buffer *content, struct error *error)
{
    return wc_sky_draw(file->context, content, error);
}

static void describe_sky(const struct node *file, struct buffer *text)
{
    (void)file;
    buffer_printf(text, "a chart of the sky; edit the index, yaw and pitch in planets/ instead");
}

static const struct node_type sky_type = {
    .content = CONTENT_PICTURE,
    .get = get_sky,
    .describe = describe_sky,
};

static void add_sky(struct node *system, const struct node *slots, const struct wc_sky *sky)
{
    struct node *file = node_enter(node_add(system, &sky_type, "sky.png"), slots->layer);
    node_place(file, slots->offset, slots->size);
    file->context = sky;
    file->stamp = span_crc32(file->stamp, span_of_string(sky->title));
    for (size_t i = 0; i < WC_PLANET_COUNT; i++)
        file->stamp = span_crc32(file->stamp, sky->planets[i].frame);
}

int wc_planets_add(struct node *system, struct wc_planets *planets, struct layer *table, bool used,
                   struct span name, struct error *error)
{
    struct wc_sky *sky = node_alloc(system, sizeof *sky);
    if (!sky)
        return error_no_memory(error);
    sky->palette = planets->palette;
    snprintf(sky->title, sizeof sky->title, "system %zu  %.*s", system->index + 1, (int)name.size,
             (const char *)name.data);

    struct node *slots = node_enter(node_add(system, NULL, "planets"), table);
    node_place(slots, system->index * WC_SKY_SIZE, WC_SKY_SIZE);
    int result = 0;
    for (size_t i = 0; i < WC_PLANET_COUNT && result == 0; i++) {
        struct node *slot = node_add(slots, NULL, "%zu", i + 1);
        node_place(slot, system->index * WC_SKY_SIZE + i * SLOT_SIZE, SLOT_SIZE);
        struct span bytes = node_bytes(slot);
        sky->planets[i] = (struct wc_planet){span_s16le(bytes, INDEX_AT), span_s16le(bytes, YAW_AT),
                                             span_s16le(bytes, PITCH_AT)};
        field_add(slot, planets->second_archive ? &wider_index_field : &index_field);
        fields_add(slot, angle_fields);
        if (used)
            result = add_image(slot, planets, &sky->planets[i], error);
    }
    if (used)
        add_sky(system, slots, sky);
    return result;
}
