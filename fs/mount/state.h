/*
 * What a running mount knows. One thread serves every request, so nothing here is locked.
 *
 * A file of the tree is known by its path, not by its inode: editors save by renaming a new file
 * over the old one, and the kernel then moves the name whatever the daemon thinks.
 */
#pragma once

#define FUSE_USE_VERSION 35

#include "fs/edit/history.h"

#include <fuse_lowlevel.h>
#include <sys/queue.h>

enum inode_kind {
    INODE_TREE,
    INODE_SCRATCH, /* an editor's working file, kept in memory */
    INODE_DROPPED, /* a new file that a folder takes in; its name lingers for file managers */
    INODE_CONTROL, /* .savemount and its files */
};

/* Something that holds for one process, for a short while. */
struct favour {
    pid_t process;
    double until;
};

struct inode {
    enum inode_kind kind;
    bool is_folder;
    struct inode *parent;
    char *name;
    bool is_linked; /* if not, a tree inode still stands for its file to those who have it open */
    uint64_t number;
    struct timespec modified;

    uint64_t lookups; /* the kernel's */
    size_t holds;     /* children and open handles */
    double kept_until;

    /* The kernel's cache may be kept only while these are equal. */
    unsigned long version, cached_version;
    double busy_until;

    /* Tree inodes. */
    struct node *node; /* while the store is at `generation` */
    unsigned long generation;
    struct source *source;
    unsigned long source_changes;
    uint64_t fingerprint;
    bool is_missing, is_measured, has_been_listed;
    size_t size;
    struct favour hidden, emptied;

    /* Scratch and dropped files. */
    struct buffer bytes;
    mode_t mode;

    const struct control_file *control;
    struct draft *draft; /* the newest */
    size_t writers;

    LIST_ENTRY(inode) in_bucket;
    TAILQ_ENTRY(inode) in_all, in_scratch;
};

LIST_HEAD(bucket, inode);
TAILQ_HEAD(inode_list, inode);

struct mount {
    struct store store;
    struct history history;
    struct fuse_session *session;
    const char *point;
    bool is_foreground;
    uid_t owner;
    gid_t group;

    struct inode root;
    struct inode_list all, scratch;
    struct bucket *buckets;
    size_t bucket_count, inode_count;
    uint64_t last_number;
    double sweep_until;
    size_t scratch_size;
    LIST_HEAD(, handle) handles;
    LIST_HEAD(, draft) drafts;

    unsigned long generation_shown;
    struct buffer last_error;
};

static inline struct mount *mount_of(fuse_req_t request)
{
    return fuse_req_userdata(request);
}
