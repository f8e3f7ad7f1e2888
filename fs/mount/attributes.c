/* stat, chmod, truncate, access, statfs and extended attributes. */
#include "fs/mount/change.h"
#include "fs/mount/control.h"
#include "fs/mount/draft.h"
#include "fs/mount/favour.h"
#include "fs/mount/inode.h"
#include "fs/mount/requests.h"
#include "fs/mount/view.h"

#include <limits.h>
#include <string.h>
#include <unistd.h>

#define ACCEPTS "user.savemount.accepts"

/* view_refresh tells the kernel of every change, so it need never ask again by itself. */
static const double cached_seconds = 24 * 60 * 60;

static mode_t permissions(const struct inode *inode, const struct node *node)
{
    if (inode->is_folder)
        return 0755;
    if (inode->kind == INODE_CONTROL)
        return inode->control->run ? 0644 : 0444;
    if (!node)
        return inode->mode;
    return node_is_writable(node) && store_source_of(node)->is_writable ? 0644 : 0444;
}

int attributes_entry(fuse_req_t request, struct inode *inode, struct fuse_entry_param *entry,
                     struct error *error)
{
    struct mount *mount = mount_of(request);
    struct node *node = NULL;
    int result = inode->kind == INODE_TREE ? view_node(mount, inode, &node, error) : 0;
    if (result < 0)
        return result;
    /* A file that cannot be rendered is still listed, and says why when it is opened. */
    bool is_settled = (inode->is_folder || view_measure(mount, inode, &(struct error){""}) == 0) &&
                      node && !inode->writers;
    size_t size = inode->is_folder ? 0 : inode->size;
    const struct draft *draft = inode->kind == INODE_SCRATCH ? NULL : inode->draft;
    if (draft && draft->state != DRAFT_UNREAD && draft->writer == fuse_req_ctx(request)->pid)
        size = draft->bytes.size;

    *entry = (struct fuse_entry_param){
        .ino = inode_id(inode),
        .generation = inode->number,
        .attr = {.st_ino = inode->number,
                 .st_mode = (inode->is_folder ? S_IFDIR : S_IFREG) | permissions(inode, node),
                 .st_nlink = 1,
                 .st_uid = mount->owner,
                 .st_gid = mount->group,
                 .st_size = (off_t)size,
                 .st_blocks = (blkcnt_t)((size + 511) / 512),
                 .st_atim = inode->modified,
                 .st_mtim = inode->modified,
                 .st_ctim = inode->modified},
        .attr_timeout = is_settled ? cached_seconds : 0,
        .entry_timeout = node && !favour_is_running(&inode->hidden) ? cached_seconds : 0};
    return 0;
}

static void on_getattr(fuse_req_t request, fuse_ino_t id, struct fuse_file_info *info)
{
    (void)info;
    struct inode *inode = inode_of(request, id);
    struct fuse_entry_param entry;
    struct error error;
    int result = attributes_entry(request, inode, &entry, &error);
    if (result < 0)
        change_reply(request, inode, NULL, result, &error);
    else
        fuse_reply_attr(request, &entry.attr, entry.attr_timeout);
}

/* Modes, owners and times must seem to be set, or rsync, install and cp -p would fail. */
static void on_setattr(fuse_req_t request, fuse_ino_t id, struct stat *wanted, int which,
                       struct fuse_file_info *info)
{
    struct inode *inode = inode_of(request, id);
    struct error error = {""};
    int result = which & FUSE_SET_ATTR_SIZE
                     ? files_resize(request, inode, info, (uint64_t)wanted->st_size, &error)
                     : 0;
    if (result < 0) {
        change_reply(request, inode, NULL, result, &error);
        return;
    }
    if (inode->kind == INODE_SCRATCH && (which & FUSE_SET_ATTR_MODE))
        inode->mode = wanted->st_mode & 0777;
    if (inode->kind == INODE_SCRATCH && (which & FUSE_SET_ATTR_MTIME))
        inode->modified = wanted->st_mtim;
    on_getattr(request, id, info);
}

/* Opening never asks this, so that a read-only file can take its own bytes back. Editors do. */
static void on_access(fuse_req_t request, fuse_ino_t id, int wanted)
{
    struct fuse_entry_param entry;
    int result = attributes_entry(request, inode_of(request, id), &entry, &(struct error){""});
    if (result == 0 && (((wanted & W_OK) && !(entry.attr.st_mode & S_IWUSR)) ||
                        ((wanted & X_OK) && !(entry.attr.st_mode & S_IXUSR))))
        result = -EACCES;
    fuse_reply_err(request, -result);
}

/* KIO refuses to copy to a filesystem that reports no free space. */
static void on_statfs(fuse_req_t request, fuse_ino_t id)
{
    (void)id;
    const size_t block = 4096;
    fuse_reply_statfs(request, &(struct statvfs){.f_bsize = block,
                                                 .f_frsize = block,
                                                 .f_blocks = LIMIT_SOURCE / block,
                                                 .f_bfree = LIMIT_SOURCE / block,
                                                 .f_bavail = LIMIT_SOURCE / block,
                                                 .f_namemax = NAME_MAX});
}

static void on_getxattr(fuse_req_t request, fuse_ino_t id, const char *name, size_t room)
{
    /* On hearing this once, ls -l stops asking each file for its ACL and its security label. */
    if (!span_matches(span_of_string(name), 0, "user.")) {
        fuse_reply_err(request, EOPNOTSUPP);
        return;
    }
    struct inode *inode = inode_of(request, id);
    struct buffer text = {0};
    struct node *node;
    bool is_ours = strcmp(name, ACCEPTS) == 0;
    if (is_ours && inode->control)
        buffer_printf(&text, "%s", inode->control->description);
    else if (is_ours && inode->kind == INODE_TREE &&
             view_node(mount_of(request), inode, &node, &(struct error){""}) == 0)
        node_describe(node, &text);

    if (text.failed || text.size == 0)
        fuse_reply_err(request, text.failed ? ENOMEM : ENODATA);
    else if (room == 0)
        fuse_reply_xattr(request, text.size);
    else if (room < text.size)
        fuse_reply_err(request, ERANGE);
    else
        fuse_reply_buf(request, (const char *)text.data, text.size);
    buffer_free(&text);
}

/* The attribute is not listed, so that copies of a file do not carry it. */
void attributes_serve(struct fuse_lowlevel_ops *operations)
{
    operations->getattr = on_getattr;
    operations->setattr = on_setattr;
    operations->access = on_access;
    operations->statfs = on_statfs;
    operations->getxattr = on_getxattr;
}
