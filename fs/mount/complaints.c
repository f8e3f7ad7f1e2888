#include "fs/mount/complaints.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

void complaints_catch(struct complaints *complaints)
{
    complaints->file = memfd_create("complaints", MFD_CLOEXEC);
    complaints->standard_error = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (complaints->file >= 0 && complaints->standard_error >= 0)
        dup2(complaints->file, STDERR_FILENO);
}

void complaints_release(struct complaints *complaints, struct error *first_line)
{
    *first_line = (struct error){""};
    if (complaints->standard_error >= 0) {
        dup2(complaints->standard_error, STDERR_FILENO);
        close(complaints->standard_error);
    }
    if (complaints->file < 0)
        return;
    if (pread(complaints->file, first_line->message, sizeof first_line->message - 1, 0) > 0)
        *strchrnul(first_line->message, '\n') = '\0';
    close(complaints->file);
}
