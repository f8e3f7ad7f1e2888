/*
 * Looking up, creating and unlinking.
 *
 * Editors and mv save by taking the old file away and making a new one, so both must succeed,
 * though a file of the tree never goes. Its name is merely hidden from that process for a moment.
 */
#include "fs/edit/scratch_name.h"
#include "fs/mount/change.h"
#include "fs/mount/control.h"
#include "fs/mount/favour.h"
#include "fs/mount/inode.h"
#include "fs/mount/requests.h"
#include "fs/mount/scratch.h"
#include "fs/mount/view.h"

#include <limits.h>
#include <string.h>

static int reply_entry(fuse_req_t request, struct inode *folder, const char *name,
                       struct error *error)
{
    struct mount *mount = mount_of(request);
    struct fuse_entry_param entry;
    struct inode *inode;
    int result = view_find(mount, folder, name, &inode, error);
    if (result < 0)
        return result;
    result = favour_applies(request, &inode->hidden)
                 ? -ENOENT
                 : attributes_entry(request, inode, &entry, error);
    if (result == 0 && fuse_reply_entry(request, &entry) == 0)
        inode->lookups++;
    inode_let_go(mount, inode);
    return result;
}

static void on_lookup(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    struct inode *folder = inode_of(request, parent);
    struct error error = {""};
    int result =
        strlen(name) > NAME_MAX ? -ENAMETOOLONG : reply_entry(request, folder, name, &error);
    if (result < 0)
        change_reply(request, folder, name, result, &error);
}

static void on_forget(fuse_req_t request, fuse_ino_t id, uint64_t lookups)
{
    struct inode *inode = inode_of(request, id);
    inode->lookups -= lookups;
    inode_let_go(mount_of(request), inode);
    fuse_reply_none(request);
}

int names_classify(struct mount *mount, struct inode *folder, const char *name, bool exclusive,
                   enum inode_kind *kind, struct error *error)
{
    struct node *node;
    int result =
        control_owns(folder, name) ? control_refuse(error) : view_node(mount, folder, &node, error);
    if (result < 0)
        return result;
    *kind = is_scratch_name(node, name, exclusive) ? INODE_SCRATCH : INODE_DROPPED;
    return *kind == INODE_SCRATCH ? 0 : node_admit(node, name, error);
}

static int find_or_add(fuse_req_t request, struct inode *folder, const char *name, mode_t mode,
                       int *flags, struct inode **file, struct error *error)
{
    struct mount *mount = mount_of(request);
    enum inode_kind kind;
    int result = view_find(mount, folder, name, file, error);
    if (result == 0 && favour_applies(request, &(*file)->hidden)) {
        (*file)->hidden = (struct favour){0};
        *flags = (*flags | O_TRUNC) & ~O_EXCL;
    }
    if (result != -ENOENT)
        return result;
    if ((result = names_classify(mount, folder, name, *flags & O_EXCL, &kind, error)) < 0)
        return result;
    struct inode *gone = inode_child(mount, folder, name);
    if (gone)
        inode_unlink(mount, gone);
    if (!(*file = inode_add(mount, folder, name, kind)))
        return error_no_memory(error);
    (*file)->mode = mode & 0777;
    if (kind == INODE_DROPPED)
        scratch_linger(mount, *file, span_of(NULL, 0));
    inode_touch(folder);
    *flags &= ~O_EXCL;
    return 0;
}

static void on_create(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode,
                      struct fuse_file_info *info)
{
    struct mount *mount = mount_of(request);
    struct inode *folder = inode_of(request, parent), *file = NULL;
    struct fuse_entry_param entry;
    struct error error = {""};
    int result = find_or_add(request, folder, name, mode, &info->flags, &file, &error);
    if (result == 0 && (file->is_folder || (info->flags & O_EXCL)))
        result = -EEXIST;
    if (result == 0)
        result = attributes_entry(request, file, &entry, &error);
    if (result == 0)
        result = files_open(request, file, info, &error);
    if (result < 0) {
        change_reply(request, folder, name, result, &error);
        return;
    }
    entry.attr_timeout = 0;
    if (fuse_reply_create(request, &entry, info) == 0)
        file->lookups++;
    else
        files_close(mount, info);
}

void names_hide(fuse_req_t request, struct inode *folder, const char *name,
                struct timespec modified)
{
    struct inode *inode;
    if (view_find(mount_of(request), folder, name, &inode, &(struct error){""}) < 0)
        return;
    inode->modified = modified;
    favour_grant(request, inode, &inode->hidden);
}

static void on_unlink(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    struct mount *mount = mount_of(request);
    struct inode *folder = inode_of(request, parent), *file = NULL;
    struct error error = {""};
    int result = control_owns(folder, name) ? control_refuse(&error)
                                            : view_find(mount, folder, name, &file, &error);
    if (result == 0) {
        struct timespec modified = file->modified;
        bool is_in_tree = file->kind == INODE_TREE;
        inode_unlink(mount, file);
        inode_touch(folder);
        if (is_in_tree)
            names_hide(request, folder, name, modified);
    }
    change_reply(request, folder, name, result, &error);
}

static void on_mkdir(fuse_req_t request, fuse_ino_t parent, const char *name, mode_t mode)
{
    (void)mode;
    struct inode *folder = inode_of(request, parent);
    struct error error = {""};
    struct revision revision = {0};
    int result = control_owns(folder, name)
                     ? control_refuse(&error)
                     : change_commit(mount_of(request), folder, name, ACTION_MAKE_FOLDER,
                                     span_of(NULL, 0), &revision, &error);
    if (result == 0)
        result = reply_entry(request, folder, name, &error);
    if (result < 0)
        change_reply(request, folder, name, result, &error);
}

static void on_rmdir(fuse_req_t request, fuse_ino_t parent, const char *name)
{
    struct error error = {
        "rm never deletes game data; .savemount/remove takes what can be removed"};
    change_reply(request, inode_of(request, parent), name, -EPERM, &error);
}

/* Editors try links for their locks and backups, and do without on EPERM. */
static void on_symlink(fuse_req_t request, const char *target, fuse_ino_t parent, const char *name)
{
    (void)target, (void)parent, (void)name;
    fuse_reply_err(request, EPERM);
}

static void on_link(fuse_req_t request, fuse_ino_t id, fuse_ino_t parent, const char *name)
{
    (void)id, (void)parent, (void)name;
    fuse_reply_err(request, EPERM);
}

void names_serve(struct fuse_lowlevel_ops *operations)
{
    operations->lookup = on_lookup;
    operations->forget = on_forget;
    operations->create = on_create;
    operations->unlink = on_unlink;
    operations->mkdir = on_mkdir;
    operations->rmdir = on_rmdir;
    operations->symlink = on_symlink;
    operations->link = on_link;
}
