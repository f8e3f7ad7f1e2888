/*
 * city-folk-sums SAVE: names each of the 15 checksums that is wrong, and fails if any is.
 * city-folk-sums OLD NEW: does that for NEW, and prints the ranges that differ, checksums aside.
 */
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SIZE = 4256576 };

static uint8_t old[SIZE], save[SIZE];
static int wrong;

static void load(const char *path, uint8_t *bytes)
{
    FILE *file = fopen(path, "rb");
    if (!file || fread(bytes, 1, SIZE, file) != SIZE || fgetc(file) != EOF)
        errx(2, "%s is not a file of %d bytes", path, SIZE);
    fclose(file);
}

/* Bit by bit, so that not even zlib is shared with the code under test. */
static void check(size_t stored_at, size_t length, uint32_t crc)
{
    const uint8_t *stored = save + stored_at;
    for (size_t i = 0; i < length; i++) {
        crc ^= stored[4 + i];
        for (int bit = 0; bit < 8; bit++)
            crc = crc >> 1 ^ (crc & 1) * 0xEDB88320;
    }
    if (~crc != ((uint32_t)stored[0] << 24 | stored[1] << 16 | stored[2] << 8 | stored[3])) {
        printf("the checksum at %zX is wrong\n", stored_at);
        wrong++;
    }
    memcpy(old + stored_at, stored, 4);
}

/* Changes that lie less than 256 bytes apart make one range. Both ends are included. */
static void print_changes(void)
{
    for (size_t first = 0; first < SIZE; first++) {
        if (old[first] == save[first])
            continue;
        size_t last = first;
        for (size_t at = first; at < SIZE && at < last + 256; at++)
            if (old[at] != save[at])
                last = at;
        printf("%zX-%zX\n", first, last);
        first = last;
    }
}

int main(int argc, char **argv)
{
    if (argc != 2 && argc != 3)
        errx(2, "usage: city-folk-sums [OLD] SAVE");
    load(argv[1], old);
    load(argv[argc - 1], save);
    check(0, 0x1C, UINT32_MAX);
    for (size_t player = 0; player < 4; player++) {
        check(0x20 + player * 0x86C0, 0x111C, UINT32_MAX);
        check(0x1140 + player * 0x86C0, 0x759C, UINT32_MAX);
    }
    check(0x5E240, 0x1C, UINT32_MAX);
    check(0x5EB04, 0x152, 0x12141018);
    check(0x5EC60, 0x1497C, UINT32_MAX);
    check(0x735E0, 0x1C, UINT32_MAX);
    check(0x73600, 0x19BD1C, UINT32_MAX);
    check(0x20F320, 0x200000, 0x04201018);
    print_changes();
    return wrong > 0;
}
