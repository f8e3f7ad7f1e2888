/* Loading one file of a store, and loading it again when it changes. */
#pragma once

#include "fs/store/store.h"

/* Adds a source that is not loaded yet. */
int source_add(struct store *store, const char *tree_path, const char *found_at,
               struct source **source, struct error *error);
/* NULL if the store has no such source. */
struct source *source_at(const struct store *store, const char *tree_path);
void sources_free(struct store *store);

/*
 * Makes the document match the file on disk. If that is not valid, or is being written, the
 * document stays as it was and the result says why.
 */
int source_refresh(struct source *source, struct error *error);
/* Refuses with EROFS, and the reason, if the file may not be replaced. */
int source_check_writable(const struct source *source, struct error *error);
