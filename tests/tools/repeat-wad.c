/* repeat-wad COUNT <WAD >LARGER: every lump COUNT times over, each with bytes of its own. */
#include <endian.h>
#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct header {
    char magic[4];
    uint32_t count, directory;
};

struct entry {
    uint32_t offset, size;
    char name[8];
};

static char wad[64 << 20];

int main(int count, char **arguments)
{
    if (count != 2)
        errx(2, "usage: repeat-wad COUNT <WAD >LARGER");
    uint32_t times = (uint32_t)strtoul(arguments[1], NULL, 10);
    uint32_t size = (uint32_t)fread(wad, 1, sizeof wad, stdin);
    struct header header;
    memcpy(&header, wad, sizeof header);
    size_t lumps = le32toh(header.count), directory = le32toh(header.directory);
    if (directory + lumps * sizeof(struct entry) > size)
        errx(1, "that is not a WAD");

    header.count = htole32(lumps * times);
    header.directory = htole32(sizeof header + size * times);
    fwrite(&header, sizeof header, 1, stdout);
    for (uint32_t copy = 0; copy < times; copy++)
        fwrite(wad, 1, size, stdout);
    for (size_t i = 0; i < lumps * times; i++) {
        struct entry entry;
        memcpy(&entry, wad + directory + i % lumps * sizeof entry, sizeof entry);
        entry.offset = htole32(le32toh(entry.offset) + sizeof header + i / lumps * size);
        fwrite(&entry, sizeof entry, 1, stdout);
    }
    return fclose(stdout) != 0;
}
