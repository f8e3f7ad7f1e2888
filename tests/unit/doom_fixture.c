#include "tests/unit/doom_fixture.h"

static struct span entry_of(struct span file, size_t index)
{
    return span_slice(file, span_u32le(file, 8) + index * 16, 16);
}

const char *directory_names(struct fixture *wad)
{
    struct span file = fixture_bytes(wad);
    wad->read.size = 0;
    for (size_t i = 0; i < span_u32le(file, 4); i++)
        buffer_printf(&wad->read, "%s%.8s", i ? " " : "", entry_of(file, i).data + 8);
    return buffer_string(&wad->read);
}

const char *folder_names(struct fixture *wad, const char *path)
{
    struct node *folder = fixture_find(wad, path);
    ck_assert_ptr_nonnull(folder);
    assert_stored(wad, node_list(folder, &wad->error));
    wad->read.size = 0;
    for (size_t i = 0; i < folder->child_count; i++)
        buffer_printf(&wad->read, "%s%s", i ? " " : "", folder->children[i]->name);
    return buffer_string(&wad->read);
}

struct span stored_lump(struct span file, const char *name)
{
    for (size_t i = span_u32le(file, 4); i-- > 0;) {
        struct span entry = entry_of(file, i);
        if (strncmp((const char *)entry.data + 8, name, 8) == 0)
            return span_slice(file, span_u32le(entry, 0), span_u32le(entry, 4));
    }
    ck_abort_msg("no lump is called %s", name);
    return span_of(NULL, 0);
}

int open_lumps(struct fixture *wad, const char *names, size_t count, struct span bytes)
{
    struct buffer file = {0};
    struct span rest = {0};
    buffer_append(&file, BYTES("PWAD"));
    buffer_uint(&file, 4, ENDIAN_LITTLE, count);
    buffer_uint(&file, 4, ENDIAN_LITTLE, 12 + bytes.size);
    buffer_append(&file, bytes);
    for (size_t i = 0; i < count; i++) {
        if (rest.size == 0)
            rest = span_of_string(names);
        struct span name = span_split(&rest, ' ');
        buffer_uint(&file, 4, ENDIAN_LITTLE, 12);
        buffer_uint(&file, 4, ENDIAN_LITTLE, bytes.size);
        buffer_append(&file, name);
        buffer_fill(&file, 0, 8 - name.size);
    }
    int result = fixture_open_bytes(wad, "made.wad", buffer_span(&file));
    buffer_free(&file);
    return result;
}
