#include "fs/mount/scratch.h"

#include "fs/edit/scratch_name.h"
#include "fs/mount/change.h"
#include "fs/mount/inode.h"
#include "fs/mount/view.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { LINGER_SECONDS = 10 };

int contents_resize(struct buffer *contents, uint64_t size, struct error *error)
{
    if (size > LIMIT_ENTRY)
        return error_set(error, EFBIG, "it is larger than the limit for one file, 64 MiB");
    if (size > contents->size)
        buffer_fill(contents, 0, (size_t)size - contents->size);
    else
        contents->size = (size_t)size;
    int result = buffer_status(contents, error);
    contents->failed = false;
    return result;
}

static void evict_dropped(struct mount *mount, const struct inode *spared)
{
    for (struct inode *file = TAILQ_FIRST(&mount->scratch); file;
         file = TAILQ_NEXT(file, in_scratch))
        if (file->kind == INODE_DROPPED && file != spared) {
            mount->scratch_size -= file->bytes.size;
            buffer_free(&file->bytes);
            inode_keep_for(mount, file, 0);
        }
}

int scratch_resize(struct mount *mount, struct inode *file, uint64_t size, struct error *error)
{
    size_t old_size = file->bytes.size;
    if (size > LIMIT_ENTRY - (mount->scratch_size - old_size))
        evict_dropped(mount, file);
    if (size > LIMIT_ENTRY - (mount->scratch_size - old_size))
        return error_set(error, size > LIMIT_ENTRY ? EFBIG : ENOSPC,
                         "scratch files may hold 64 MiB together; .savemount/status lists them");
    int result = contents_resize(&file->bytes, size, error);
    mount->scratch_size += file->bytes.size - old_size;
    inode_touch(file);
    return result;
}

static bool is_partial(struct mount *mount, struct inode *file, char whole_name[NAME_MAX + 1])
{
    struct node *folder;
    if (view_node(mount, file->parent, &folder, &(struct error){""}) < 0)
        return false;
    size_t length = partial_name_length(folder, file->name);
    snprintf(whole_name, NAME_MAX + 1, "%.*s", (int)length, file->name);
    return length > 0;
}

int scratch_write(struct mount *mount, struct inode *file, uint64_t offset, struct span data,
                  struct error *error)
{
    uint64_t end = offset + data.size;
    int result =
        scratch_resize(mount, file, end > file->bytes.size ? end : file->bytes.size, error);
    if (result < 0 || data.size == 0)
        return result;
    memcpy(file->bytes.data + offset, data.data, data.size);

    char name[NAME_MAX + 1];
    if (file->kind != INODE_SCRATCH || offset > 0 || !is_partial(mount, file, name))
        return 0;
    return change_check(mount, file->parent, name, span_of(file->bytes.data, data.size), error);
}

int scratch_flush(struct mount *mount, struct inode *file, struct error *error)
{
    char name[NAME_MAX + 1];
    if (file->bytes.size == 0 || !is_partial(mount, file, name))
        return 0;
    return change_rehearse(mount, file->parent, name, buffer_span(&file->bytes), error);
}

void scratch_linger(struct mount *mount, struct inode *file, struct span content)
{
    struct error ignored;
    if (content.size && scratch_resize(mount, file, 0, &ignored) == 0)
        scratch_write(mount, file, 0, content, &ignored);
    inode_keep_for(mount, file, LINGER_SECONDS);
}

void scratch_forget_dropped(struct mount *mount)
{
    for (struct inode *file = TAILQ_FIRST(&mount->scratch), *next; file; file = next) {
        next = TAILQ_NEXT(file, in_scratch);
        if (file->kind == INODE_DROPPED && !file->writers)
            inode_unlink(mount, file);
    }
}
