#include "fs/mount/draft.h"

#include "formats/common/text.h"
#include "fs/mount/change.h"
#include "fs/mount/control.h"
#include "fs/mount/inode.h"
#include "fs/mount/scratch.h"
#include "fs/mount/view.h"

#include <stdlib.h>
#include <string.h>

/* Each check looks at the draft from its start, so only this much is checked before the flush. */
enum { CHECKED_TEXT = 16 * 1024, CHECKED_HEADER = 64 };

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

struct draft *draft_open(struct inode *file, bool empty)
{
    struct draft *draft = file->draft;
    bool is_unfinished = draft && draft->is_started && !draft->is_stored && !draft->refusal;
    if (!draft || (file->kind != INODE_SCRATCH && (empty || !is_unfinished))) {
        if (!(draft = malloc(sizeof *draft)))
            return NULL;
        *draft = (struct draft){.file = file, .is_started = empty, .renames = file->renames};
    }
    draft->handles++;
    file->writers++;
    return file->draft = draft;
}

void draft_close(struct mount *mount, struct draft *draft)
{
    struct inode *file = draft->file;
    file->writers--;
    if (file->kind == INODE_DROPPED && draft->bytes.size && !draft->is_stored)
        inode_unlink(mount, file);
    else if (file->kind == INODE_DROPPED)
        scratch_linger(mount, file, buffer_span(&draft->bytes));
    if (--draft->handles > 0)
        return;
    if (file->draft == draft)
        file->draft = NULL;
    buffer_free(&draft->bytes);
    free(draft);
}

void draft_continue(struct draft *draft, struct span content, unsigned long ticket)
{
    buffer_free(&draft->bytes);
    buffer_append(&draft->bytes, content);
    draft->is_started = draft->is_stored = !draft->bytes.failed;
    draft->refusal = 0;
    draft->ticket = ticket;
    draft->renames = draft->file->renames;
}

static int start(struct mount *mount, struct draft *draft, struct error *error)
{
    if (draft->renames != draft->file->renames)
        draft->ticket = 0;
    draft->renames = draft->file->renames;
    if (draft->is_started)
        return 0;
    buffer_free(&draft->bytes);
    int result = view_read(mount, draft->file, &draft->bytes, error);
    draft->is_started = draft->is_stored = result == 0;
    draft->ticket = 0;
    return result;
}

/* Otherwise 999, written byte by byte, would fail and yet leave 99. */
static int refuse(struct mount *mount, struct draft *draft, int refusal)
{
    if (refusal != -ENODATA)
        draft->refusal = refusal;
    history_retract(&mount->history, &draft->ticket, &(struct error){""});
    view_refresh(mount);
    return refusal;
}

static int commit(struct mount *mount, struct draft *draft, struct error *error)
{
    struct inode *file = draft->file;
    struct node *node;
    int result = file->kind == INODE_TREE ? view_node(mount, file, &node, error) : 0;
    if (result == 0)
        result = change_commit(mount, file->parent, file->name, ACTION_WRITE,
                               buffer_span(&draft->bytes), &draft->ticket, error);
    if (result == 0 && file->kind == INODE_DROPPED &&
        view_child(mount, file->parent, file->name, &node, error) == 0)
        view_adopt(mount, file);
    draft->is_stored = result == 0;
    draft->version = file->version;
    return result;
}

/* Each line is an order of its own. The last needs no newline if the file is being closed. */
static int run_lines(struct mount *mount, struct draft *draft, bool is_closing, struct error *error)
{
    struct span text = buffer_span(&draft->bytes);
    int result = 0;
    while (result == 0 && draft->lines_done < text.size) {
        size_t start = draft->lines_done, end = span_find(text, start, '\n');
        if (end == text.size && !is_closing)
            break;
        draft->lines_done = end + (end < text.size);
        result = control_run(mount, draft->file, span_slice(text, start, end - start), error);
    }
    return result;
}

static bool is_text(struct mount *mount, struct inode *file)
{
    struct node *node;
    return file->kind == INODE_TREE && view_node(mount, file, &node, &(struct error){""}) == 0 &&
           node->type->content == CONTENT_TEXT;
}

static int end_line(struct mount *mount, struct draft *draft, struct error *error)
{
    struct buffer present = {0};
    struct span text = buffer_span(&draft->bytes);
    int result = view_read(mount, draft->file, &present, error);
    struct span old = buffer_span(&present);
    /* Lines that are being written back as they were must not cause a commit on the way. */
    bool is_echo = text.size < old.size && span_starts_with(old, text);
    bool may_go_on =
        span_find(old, 0, '\n') + 1 < old.size || text_trim(text_without_bom(text)).size == 0;
    buffer_free(&present);
    if (result == 0 && !is_echo)
        result = commit(mount, draft, error);
    if (result == -ENODATA)
        return may_go_on ? 0 : -EBADMSG;
    return result;
}

/* A program may overwrite first and truncate afterwards, so what lies past `end` is not judged. */
static int judge(struct mount *mount, struct draft *draft, size_t offset, size_t end,
                 struct error *error)
{
    struct inode *file = draft->file;
    if (file->kind == INODE_CONTROL)
        return run_lines(mount, draft, false, error);
    struct span start = span_slice(buffer_span(&draft->bytes), 0, end);
    bool text = is_text(mount, file);
    int result = offset < (text ? CHECKED_TEXT : CHECKED_HEADER)
                     ? change_check(mount, file->parent, file->name, start, error)
                     : 0;
    bool ends_line = text && end == draft->bytes.size && span_u8(start, end - 1) == '\n';
    return result == 0 && ends_line ? end_line(mount, draft, error) : result;
}

int draft_write(struct mount *mount, struct draft *draft, uint64_t offset, bool append,
                struct span data, struct error *error)
{
    if (draft->refusal || data.size == 0)
        return draft->refusal;
    /* Someone else has written since, and an append must not undo that. */
    if (append && draft->is_stored && draft->version != draft->file->version &&
        draft->file->kind == INODE_TREE)
        draft->is_started = false;
    int result = start(mount, draft, error);
    if (append)
        offset = draft->bytes.size;
    /* Overwriting begins a new value, and the one before it stays whatever becomes of this. */
    if (offset < draft->bytes.size && draft->file->kind == INODE_TREE)
        draft->ticket = 0;
    uint64_t end = offset + data.size;
    if (result == 0 && end > draft->bytes.size)
        result = contents_resize(&draft->bytes, end, error);
    if (result == 0) {
        memcpy(draft->bytes.data + offset, data.data, data.size);
        draft->is_stored = false;
        result = judge(mount, draft, (size_t)offset, (size_t)end, error);
    }
    return result < 0 ? refuse(mount, draft, result) : 0;
}

int draft_resize(struct mount *mount, struct draft *draft, uint64_t size, struct error *error)
{
    if (size == 0) {
        draft->is_started = true;
        draft->refusal = 0;
        draft->lines_done = 0;
        buffer_free(&draft->bytes);
    }
    int result = draft->refusal ? draft->refusal : start(mount, draft, error);
    if (result < 0 || (size > 0 && size == draft->bytes.size))
        return result;
    if (draft->file->kind == INODE_TREE)
        draft->ticket = 0;
    if ((result = contents_resize(&draft->bytes, size, error)) == 0)
        draft->is_stored = false;
    return result;
}

int draft_flush(struct mount *mount, struct draft *draft, struct error *error)
{
    /* Zero bytes never commit: shells, GIO and ImageMagick all open a file and close it unwritten.
     */
    if (draft->refusal || !draft->is_started || draft->is_stored || draft->bytes.size == 0)
        return draft->refusal;
    int result = start(mount, draft, error);
    if (result == 0)
        result = draft->file->kind == INODE_CONTROL ? run_lines(mount, draft, true, error)
                                                    : commit(mount, draft, error);
    return result < 0 ? refuse(mount, draft, result) : 0;
}
