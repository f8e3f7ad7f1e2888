/*
 * First every file is judged against the source as it stands, and only then is any applied: one
 * edit can change what another file shows, and that file's stale copy must not undo it.
 */
#include "fs/commands/commands.h"
#include "fs/commands/manifest.h"
#include "fs/edit/edit.h"
#include "fs/edit/scratch_name.h"
#include "fs/report.h"
#include "fs/store/path.h"

#include <fts.h>
#include <stdlib.h>
#include <string.h>

struct import {
    const char *folder;
    struct edit edit;
    bool has_manifest;
    struct manifest manifest;
    struct manifest edited; /* the files to apply, in order */
    size_t problems;
};

static void note_problem(struct import *import, const char *path, const struct error *error)
{
    report("%s: %s", path, error->message);
    import->problems++;
}

static int load(const struct import *import, const char *path, struct buffer *content,
                struct error *error)
{
    struct stat status;
    char *file = path_join(import->folder, path);
    int result =
        file ? disk_load(file, LIMIT_ENTRY, content, &status, error) : error_no_memory(error);
    free(file);
    return result;
}

/* NULL if the tree has no such path. */
static struct node *find(struct import *import, const char *path)
{
    struct node *node;
    struct error ignored;
    bool is_found = store_root(import->edit.store, &node, &ignored) == 0 &&
                    node_follow(node, path, &node, &ignored) == 0;
    return is_found ? node : NULL;
}

static enum content kind_of(struct import *import, const char *path)
{
    const struct node *file = find(import, path);
    return file ? file->type->content : CONTENT_BINARY;
}

static int digest_in_source(struct import *import, const char *path, digest *value,
                            struct error *error)
{
    const struct node *file = find(import, path);
    *value = NO_FILE;
    return file ? digest_of_file(file, value, error) : 0;
}

static bool is_stray(struct import *import, const char *path)
{
    char *folder_path = find(import, path) ? NULL : path_folder(path);
    struct node *folder = folder_path ? find(import, folder_path) : NULL;
    if (folder_path && !folder)
        folder = find(import, "");
    free(folder_path);
    return folder && node_is_folder(folder) && is_scratch_name(folder, path_name(path), false);
}

static int judge(struct import *import, const char *path, struct span content, struct error *error)
{
    const struct manifest_entry *known = manifest_find(&import->manifest, path);
    struct source *source;
    digest in_source;
    /* The file may have left the tree, and with it the knowledge of whether it is text. */
    if (known && (known->in_folder == digest_of(CONTENT_BINARY, content) ||
                  (!find(import, path) && known->in_folder == digest_of(CONTENT_TEXT, content))))
        return 0;
    digest in_folder = digest_of(kind_of(import, path), content);
    if (known && known->in_folder == in_folder)
        return 0;
    int result = edit_join_path(&import->edit, path, &source, error);
    if (result < 0 || (result = digest_in_source(import, path, &in_source, error)) < 0)
        return result;
    if (!import->has_manifest && in_source == in_folder)
        return 0;
    if (import->has_manifest && in_source != in_folder &&
        in_source != (known ? known->in_source : NO_FILE))
        return error_set(error, EBUSY,
                         "changed both here and in the source since the export; "
                         "delete this file to keep the source's, or use savemount set");
    return manifest_add(&import->edited, span_of_string(path)) ? 0 : error_no_memory(error);
}

static void judge_file(struct import *import, const char *path)
{
    struct buffer content = {0};
    struct error error;
    if (load(import, path, &content, &error) < 0 ||
        judge(import, path, buffer_span(&content), &error) < 0)
        note_problem(import, path, &error);
    buffer_free(&content);
}

/* So that items/9 is added before items/10. */
static int in_number_order(const FTSENT **a, const FTSENT **b)
{
    return strverscmp((*a)->fts_name, (*b)->fts_name);
}

static int judge_folder(struct import *import, struct error *error)
{
    char *top = path_join(import->folder, ".");
    FTS *walk = top ? fts_open((char *[]){top, NULL}, FTS_PHYSICAL | FTS_NOCHDIR | FTS_NOSTAT,
                               in_number_order)
                    : NULL;
    FTSENT *entry;
    while (walk && (entry = fts_read(walk))) {
        const char *path = entry->fts_level > 0 ? entry->fts_path + strlen(top) + 1 : ".";
        if (entry->fts_level > 0 && is_stray(import, path)) {
            fts_set(walk, entry, FTS_SKIP);
        } else if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR) {
            error_print(error, "%s", strerror(entry->fts_errno));
            note_problem(import, path, error);
        } else if (entry->fts_info != FTS_D && entry->fts_info != FTS_DP) {
            judge_file(import, path);
        }
    }
    int result = walk && errno == 0 ? 0 : disk_error(error, import->folder);
    if (walk)
        fts_close(walk);
    free(top);
    return result;
}

static void make_folder_for(struct import *import, const char *path)
{
    char *folder = path_folder(path);
    if (folder && !find(import, folder))
        edit_apply(&import->edit, folder, ACTION_MAKE_FOLDER, span_of(NULL, 0),
                   &(struct error){""});
    free(folder);
}

static void apply_file(struct import *import, struct manifest_entry *file)
{
    struct buffer content = {0};
    struct error error;
    if (load(import, file->path, &content, &error) < 0 ||
        edit_apply(&import->edit, file->path, ACTION_WRITE, buffer_span(&content), &error) < 0)
        note_problem(import, file->path, &error);
    file->in_folder = digest_of(kind_of(import, file->path), buffer_span(&content));
    buffer_free(&content);
}

/* A picture may bring a title and a palette with it, and the edited fields must win over those. */
static void apply(struct import *import)
{
    size_t count = import->edited.count, done = 0;
    for (size_t i = 0; i < count; i++)
        make_folder_for(import, manifest_at(&import->edited, i)->path);
    for (int is_last_round = 0; is_last_round <= 1; is_last_round++)
        for (size_t i = 0; i < count; i++) {
            struct manifest_entry *file = manifest_at(&import->edited, i);
            bool is_applied = file->in_folder != NO_FILE;
            if (is_applied || (!is_last_round && kind_of(import, file->path) == CONTENT_TEXT))
                continue;
            apply_file(import, file);
            report_progress("import", ++done, count);
        }
}

/* What the game has changed since the export must still count as changed after this import. */
static int mark_untouched(struct import *import, struct buffer *is_untouched, struct error *error)
{
    int result = 0;
    for (size_t i = 0; i < import->manifest.count && result == 0; i++) {
        const struct manifest_entry *entry = manifest_at(&import->manifest, i);
        digest now;
        result = digest_in_source(import, entry->path, &now, error);
        buffer_byte(is_untouched, now == entry->in_source);
    }
    return result < 0 ? result : buffer_status(is_untouched, error);
}

static int update_manifest(struct import *import, struct span is_untouched, struct buffer *text,
                           struct error *error)
{
    struct manifest *manifest = &import->manifest;
    int result = 0;
    for (size_t i = 0; i < manifest->count && result == 0; i++) {
        struct manifest_entry *entry = manifest_at(manifest, i);
        if (span_u8(is_untouched, i))
            result = digest_in_source(import, entry->path, &entry->in_source, error);
    }
    for (size_t i = 0; i < import->edited.count && result == 0; i++) {
        const struct manifest_entry *file = manifest_at(&import->edited, i);
        struct manifest_entry *entry = manifest_find(manifest, file->path);
        if (!entry && !(entry = manifest_add(manifest, span_of_string(file->path))))
            return error_no_memory(error);
        entry->in_folder = file->in_folder;
        result = digest_in_source(import, entry->path, &entry->in_source, error);
    }
    manifest_print(manifest, text);
    return result < 0 ? result : buffer_status(text, error);
}

/* The digests are written first, so that a folder which cannot take them stops the import. */
static int commit_with_manifest(struct import *import, struct span is_untouched,
                                struct error *error)
{
    struct replacement replacement = {0};
    struct buffer text = {0};
    char *path = path_join(import->folder, MANIFEST_NAME);
    int result =
        path ? update_manifest(import, is_untouched, &text, error) : error_no_memory(error);
    if (result == 0 && ((result = replacement_begin(&replacement, path, error)) < 0 ||
                        (result = replacement_fill(&replacement, buffer_span(&text), error)) < 0))
        error_prefix(error, "%s", path);
    if (result == 0)
        result = edit_commit(&import->edit, error);
    struct error why;
    if (import->edit.is_on_disk && replacement_publish(&replacement, &why) < 0)
        report("warning: the edits are stored, but export again before more: %s: %s", path,
               why.message);
    replacement_end(&replacement);
    buffer_free(&text);
    free(path);
    return result;
}

static int read_manifest(struct import *import, struct error *error)
{
    struct buffer text = {0};
    struct stat status;
    if (stat(import->folder, &status) != 0)
        return disk_error(error, import->folder);
    if (!S_ISDIR(status.st_mode))
        return error_set(error, ENOTDIR, "%s: it is not a folder", import->folder);
    int result = load(import, MANIFEST_NAME, &text, error);
    import->has_manifest = result == 0;
    if (import->has_manifest)
        result = manifest_parse(buffer_span(&text), &import->manifest, error);
    buffer_free(&text);
    if (result < 0)
        error_prefix(error, "%s/" MANIFEST_NAME, import->folder);
    return result == -ENOENT ? 0 : result;
}

static int import_edited(struct import *import, struct error *error)
{
    struct buffer is_untouched = {0};
    int result = mark_untouched(import, &is_untouched, error);
    if (result == 0)
        apply(import);
    if (result == 0 && !import->problems && (result = edit_mend(&import->edit, NULL, error)) == 0)
        result = import->has_manifest
                     ? commit_with_manifest(import, buffer_span(&is_untouched), error)
                     : edit_commit(&import->edit, error);
    buffer_free(&is_untouched);
    return result;
}

int command_import(struct call *call, struct error *error)
{
    struct import import = {call->operands[1], {&call->store}};
    int result = read_manifest(&import, error);
    if (result == 0)
        result = judge_folder(&import, error);
    size_t count = import.edited.count;
    if (result == 0 && count)
        result = import_edited(&import, error);
    if (result == 0 && import.problems)
        result = error_set(error, EBADMSG, "nothing was imported: %zu file%s refused",
                           import.problems, import.problems == 1 ? " was" : "s were");
    if (result == 0)
        report("imported %zu edited file%s", count, count == 1 ? "" : "s");
    edit_end(&import.edit);
    manifest_free(&import.manifest);
    manifest_free(&import.edited);
    return result;
}
