/*
 * bare-replace FILE COUNT: replaces FILE with its own bytes, durably, and prints the microseconds
 * that each of COUNT times took. The benchmark's floor for an edit.
 */
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static char contents[8 << 20];

static long microseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int main(int count, char **arguments)
{
    if (count != 3)
        errx(2, "usage: bare-replace FILE COUNT");
    ssize_t size = read(open(arguments[1], O_RDONLY), contents, sizeof contents);
    int folder = open(".", O_RDONLY);
    long times = strtol(arguments[2], NULL, 10), start = microseconds();
    for (long i = 0; i < times; i++) {
        int file = open("bare.new", O_WRONLY | O_CREAT | O_EXCL, 0644);
        if (size < 0 || write(file, contents, (size_t)size) != size || fsync(file) != 0 ||
            close(file) != 0 || rename("bare.new", arguments[1]) != 0 || fsync(folder) != 0)
            err(1, "%s", arguments[1]);
    }
    printf("%ld\n", (microseconds() - start) / times);
    return 0;
}
