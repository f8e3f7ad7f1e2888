/*
 * crowd OPERATIONS NUMBER NUMBER PICTURE PALETTE
 *
 * Two writers count upwards, each in its own NUMBER file, and now and then change the PALETTE that
 * recolours PICTURE. Eight readers check that they never see less than has been acknowledged.
 */
#include <err.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { WRITERS = 2, READERS = 8, READS_PER_WRITE = 8 };

static char **numbers, *picture, *palette;
static atomic_long acknowledged[WRITERS], reads, writes, empty_reads;
static long operations;

static size_t read_file(const char *path, char *into, size_t room)
{
    int file = open(path, O_RDONLY);
    size_t size = 0;
    ssize_t got = -1;
    while (file >= 0 && (got = read(file, into + size, room - 1 - size)) > 0)
        size += (size_t)got;
    if (got < 0 || close(file) != 0)
        err(1, "reading %s", path);
    into[size] = '\0';
    return size;
}

/* Every other value goes by way of a rename, as editors do it. */
static void write_number(const char *path, long value, bool by_rename)
{
    char temporary[4096];
    snprintf(temporary, sizeof temporary, "%s%s", path, by_rename ? ".tmp" : "");
    FILE *file = fopen(temporary, "w");
    if (!file || fprintf(file, "%ld\n", value) < 0 || fclose(file) != 0 ||
        (by_rename && rename(temporary, path) != 0))
        err(1, "writing %s", path);
    writes++;
}

static bool goes_on(void)
{
    return reads + writes < operations;
}

static void *writer(void *argument)
{
    atomic_long *mine = argument;
    for (long value = 1; goes_on(); value++) {
        write_number(numbers[mine - acknowledged], value, value % 2);
        *mine = value;
        if (value % 4 == 0)
            write_number(palette, value / 4 % 16 + 1, false);
    }
    return NULL;
}

static void check_number(size_t which)
{
    char text[64], *end;
    long least = acknowledged[which];
    /* As on any filesystem, a reader can catch a file between its truncation and its write. */
    if (read_file(numbers[which], text, sizeof text) == 0) {
        empty_reads++;
        return;
    }
    long value = strtol(text, &end, 10);
    if (strcmp(end, "\n") != 0 || value < least || value > acknowledged[which] + 1)
        errx(1, "%s reads \"%s\" after %ld was acknowledged", numbers[which], text, least);
}

static void *reader(void *unused)
{
    char png[16384];
    while (goes_on()) {
        if (reads > (writes + 1) * READS_PER_WRITE) {
            usleep(200);
            continue;
        }
        size_t which = (size_t)(reads++ % (WRITERS + 1)), size;
        if (which < WRITERS)
            check_number(which);
        else if ((size = read_file(picture, png, sizeof png)) < 8 ||
                 memcmp(png + size - 8, "IEND", 4) != 0)
            errx(1, "%s is not a whole PNG", picture);
    }
    return unused;
}

int main(int count, char **arguments)
{
    if (count != 6)
        errx(2, "usage: crowd OPERATIONS NUMBER NUMBER PICTURE PALETTE");
    operations = strtol(arguments[1], NULL, 10);
    numbers = arguments + 2;
    picture = arguments[4];
    palette = arguments[5];
    pthread_t threads[WRITERS + READERS];
    for (size_t i = 0; i < WRITERS; i++)
        write_number(numbers[i], 0, false);
    for (size_t i = 0; i < WRITERS + READERS; i++)
        pthread_create(&threads[i], NULL, i < WRITERS ? writer : reader,
                       i < WRITERS ? &acknowledged[i] : NULL);
    for (size_t i = 0; i < WRITERS + READERS; i++)
        pthread_join(threads[i], NULL);
    printf("%ld %ld\n", (long)acknowledged[0], (long)acknowledged[1]);
    fprintf(stderr, "%ld reads, %ld of them empty; %ld writes\n", (long)reads, (long)empty_reads,
            (long)writes);
    return empty_reads > reads / 100;
}
