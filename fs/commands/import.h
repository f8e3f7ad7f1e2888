/*
 * First every file is judged against the source as it stands, and only then is any applied: one
 * edit can change what another file shows, and that file's stale copy must not undo it.
 */
#pragma once

#include "fs/commands/manifest.h"
#include "fs/edit/edit.h"

struct import {
    const char *folder;
    struct edit edit;
    bool has_manifest;
    struct manifest manifest;
    struct manifest edited; /* the files to apply, in order; `in_source` is NO_FILE for a new one */
    size_t problems;
};

/* Reads the manifest, and fills `edited`. What stands in the way is reported as a problem. */
int import_survey(struct import *import, struct error *error);

void import_note_problem(struct import *import, const char *path, const struct error *error);
int import_load(const struct import *import, const char *path, struct buffer *content,
                struct error *error);
/* NULL if the tree has no such path. */
struct node *import_find(struct import *import, const char *path);
enum content import_kind_of(struct import *import, const char *path);
int import_digest_in_source(struct import *import, const char *path, digest *value,
                            struct error *error);
