/* Renaming. Onto a file of the tree that is a write; away from one, it leaves a scratch copy. */
#include "fs/mount/change.h"
#include "fs/mount/control.h"
#include "fs/mount/draft.h"
#include "fs/mount/inode.h"
#include "fs/mount/requests.h"
#include "fs/mount/scratch.h"
#include "fs/mount/view.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What a file becomes when it is renamed to `name`. */
static int kind_after_rename(struct mount *mount, const struct inode *file, struct inode *folder,
                             const char *name, enum inode_kind *kind, struct error *error)
{
    struct node *node;
    if (control_owns(folder, name) || file->kind == INODE_CONTROL)
        return control_refuse(error);
    if (file->is_folder)
        return error_set(error, EPERM, "folders keep their names; copy the files instead");
    int result = view_child(mount, folder, name, &node, error);
    *kind = INODE_TREE;
    if (result != -ENOENT)
        return result;
    const struct inode *displaced = inode_child(mount, folder, name);
    result = names_classify(mount, folder, name, false, kind, error);
    if (result == -EACCES &&
        (file->kind == INODE_TREE || (displaced && displaced->kind == INODE_SCRATCH))) {
        *kind = INODE_SCRATCH;
        return 0;
    }
    return result;
}

/* Everything that can fail in a rename. */
static int store_contents(struct mount *mount, struct inode *file, struct inode *folder,
                          const char *name, enum inode_kind kind, struct span content,
                          struct revision *revision, struct error *error)
{
    if (kind == INODE_SCRATCH)
        return file->kind == INODE_TREE ? scratch_write(mount, file, 0, content, error) : 0;
    bool was_taken_in =
        file->kind == INODE_DROPPED && kind == INODE_DROPPED && file->parent == folder;
    if (!was_taken_in && file->kind == INODE_DROPPED && content.size == 0)
        return error_set(error, EPERM, "a dropped file's contents are not kept; copy it again");
    if (was_taken_in || content.size == 0)
        return 0;
    return change_commit(mount, folder, name, ACTION_WRITE, content, revision, error);
}

static void take_new_role(struct mount *mount, struct inode *file, enum inode_kind kind,
                          struct span content, struct revision revision)
{
    struct node *node;
    /* GIO renames a file while it is still open. */
    if (file->draft && file->kind == INODE_SCRATCH && kind != INODE_SCRATCH)
        draft_continue(file->draft, content, revision);
    if (kind == INODE_TREE ||
        view_child(mount, file->parent, file->name, &node, &(struct error){""}) == 0) {
        view_adopt(mount, file);
        fuse_lowlevel_notify_inval_inode(mount->session, inode_id(file), -1, 0);
        return;
    }
    struct timespec modified = file->modified;
    inode_set_kind(mount, file, kind);
    file->modified = modified;
    if (kind == INODE_DROPPED)
        scratch_linger(mount, file, content);
}

static int move(fuse_req_t request, struct inode *file, struct inode *folder, const char *name,
                struct error *error)
{
    struct mount *mount = mount_of(request);
    struct buffer content = {0};
    enum inode_kind kind;
    struct revision revision = {0};
    char *new_name = strdup(name);
    int result = new_name ? kind_after_rename(mount, file, folder, name, &kind, error)
                          : error_no_memory(error);
    if (result == 0)
        result = view_read(mount, file, &content, error);
    if (result == 0)
        result = store_contents(mount, file, folder, name, kind, buffer_span(&content), &revision,
                                error);
    if (result == 0) {
        drafts_overtake(mount, file->parent, file->name, NULL);
        inode_move(mount, file, folder, new_name);
        take_new_role(mount, file, kind, buffer_span(&content), revision);
    } else {
        free(new_name);
    }
    buffer_free(&content);
    return result;
}

static void on_rename(fuse_req_t request, fuse_ino_t old_parent, const char *old_name,
                      fuse_ino_t parent, const char *name, unsigned flags)
{
    struct inode *old_folder = inode_of(request, old_parent), *folder = inode_of(request, parent);
    struct inode *file = NULL;
    struct error error = {""};
    /* The kernel itself sees to RENAME_NOREPLACE. EINVAL makes a caller do without other flags. */
    int result = flags & ~(unsigned)RENAME_NOREPLACE
                     ? -EINVAL
                     : view_find(mount_of(request), old_folder, old_name, &file, &error);
    if (result == 0) {
        struct timespec modified = file->modified;
        bool was_in_tree = file->kind == INODE_TREE;
        result = move(request, file, folder, name, &error);
        if (result == 0 && was_in_tree)
            names_hide(request, old_folder, old_name, modified);
    }
    change_reply(request, folder, name, result, &error);
}

void rename_serve(struct fuse_lowlevel_ops *operations)
{
    operations->rename = on_rename;
}
