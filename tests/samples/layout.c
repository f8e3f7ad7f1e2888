/* Quest, a game that does not exist: two of its saves, a table with every type, and its letters. */
#include "tests/samples/samples.h"

enum { SAVE_SIZE = 0x400, PARTY_AT = 0x20, MEMBER_SIZE = 0x40, PARTY_SIZE = 4, WORLD_AT = 0x200 };

static const char table[] = "offset,type,name,min,max,values,size,count,stride,covers,from\n"
                            "0x10,u32be,gold,0,999999\n"
                            "0x14,u8,difficulty,,,easy=0 normal=1 hard=2\n"
                            "0x15,bit0,options/music\n"
                            "0x15,bit7,options/subtitles\n"
                            "0x15,bit1-3,options/text_speed,1,5\n"
                            "0x16,bcd,score,,,,3\n"
                            "0x20,text,party/#/name,,,,12,4,0x40\n"
                            "0x2C,u16le,party/#/hp,1,999,,,4,0x40\n"
                            "0x2E,s8,party/#/luck,,,,,4,0x40\n"
                            "0x2F,u24le,party/#/experience,,,,,4,0x40\n"
                            "0x5F,xor8,party/#/check,,,,,4,0x40,0x20-0x5E\n"
                            "# The world\n"
                            "0x200,f32le,world/x,-1000,1000\n"
                            "0x204,f64be,world/y\n"
                            "0x20C,s16be,world/depth\n"
                            "0x20E,s32le,world/karma\n"
                            "0x212,u64le,world/seed\n"
                            "0x21A,s64be,world/clock\n"
                            "0x222,,world/day,,,,2\n"
                            "0x224,bytes,world/visited,,,,6\n"
                            "0x230,text:quest.tbl,world/horse,,7,,8\n"
                            "0x238,text:UTF-16BE,world/town,,,,16\n"
                            "0x248,text:SHIFT_JIS,world/ship,,,,8\n"
                            "# Inner checksums come before those that cover them\n"
                            "0x300,sum8,sums/bytes8,,,,,,,0x200-0x2FF,0xFF\n"
                            "0x302,sum16le,sums/bytes16,,,,,,,0x200-0x2FF\n"
                            "0x304,sum32be,sums/bytes32,,,,,,,0x200-0x2FF\n"
                            "0x308,wordsum16le,sums/words16,,,,,,,0x200-0x2FF,0x5A5A\n"
                            "0x30C,wordsum32be,sums/words32,,,,,,,0x200-0x2FF\n"
                            "0x00,crc32le,checksum,,,,,,,0x04-end\n";

static void write_text(const char *path, const char *text)
{
    struct buffer file = {0};
    buffer_append(&file, span_of_string(text));
    sample_write(path, &file);
}

static void write_letters(void)
{
    struct buffer file = {0};
    buffer_printf(&file, "/FF\n00= \n");
    for (int i = 0; i < 26; i++)
        buffer_printf(&file, "%02X=%c\n%02X=%c\n", 0x01 + i, 'A' + i, 0x21 + i, 'a' + i);
    buffer_printf(&file, "40=\u00E9\n41=th\nF001=[heart]\n");
    sample_write("layout/quest.tbl", &file);
}

static void fill_party(struct buffer *file)
{
    static const char names[PARTY_SIZE][12] = {"Aldric", "Brynn", "Corvin", "Dagny"};
    for (size_t i = 0; i < PARTY_SIZE; i++) {
        size_t member = PARTY_AT + i * MEMBER_SIZE;
        sample_put(file, member, span_of(names[i], sizeof names[i]));
        buffer_set_uint(file, member + 0x0C, 2, ENDIAN_LITTLE, 120 + 30 * i);
        buffer_set_uint(file, member + 0x0E, 1, ENDIAN_LITTLE, i - 2);
        buffer_set_uint(file, member + 0x0F, 3, ENDIAN_LITTLE, 70000 + i);
        uint8_t check = 0;
        for (size_t at = 0; at < MEMBER_SIZE - 1; at++)
            check ^= file->data[member + at];
        file->data[member + MEMBER_SIZE - 1] = check;
    }
}

static void fill_world(struct buffer *file)
{
    buffer_set_uint(file, 0x200, 4, ENDIAN_LITTLE, 0x41480000);      /* 12.5 */
    buffer_set_uint(file, 0x204, 8, ENDIAN_BIG, 0xBFB999999999999A); /* -0.1 */
    buffer_set_uint(file, 0x20C, 2, ENDIAN_BIG, (uint64_t)-300);
    buffer_set_uint(file, 0x20E, 4, ENDIAN_LITTLE, (uint64_t)-70000);
    buffer_set_uint(file, 0x212, 8, ENDIAN_LITTLE, UINT64_MAX - 1);
    buffer_set_uint(file, 0x21A, 8, ENDIAN_BIG, (uint64_t)-5000000000);
    buffer_set_uint(file, 0x222, 2, ENDIAN_LITTLE, 258);
    buffer_set_uint(file, 0x224, 6, ENDIAN_BIG, 0x00FF10AB0001);
    buffer_set_uint(file, 0x230, 8, ENDIAN_BIG, 0x022541F001FFFFFF); /* Beth[heart] */
    sample_put(file, 0x238, span_of("\0T\0r\0o\0m\0s\0\xF8\0\0\0\0", 16));
    buffer_set_uint(file, 0x248, 8, ENDIAN_BIG, 0x82A482DD00000000); /* "umi" in hiragana */

    uint64_t bytes = 0, words = 0, longs = 0;
    for (size_t at = WORLD_AT; at < WORLD_AT + 0x100; at++) {
        bytes += file->data[at];
        words += at % 2 ? 0 : span_u16le(buffer_span(file), at);
        longs += at % 4 ? 0 : span_u32be(buffer_span(file), at);
    }
    buffer_set_uint(file, 0x300, 1, ENDIAN_LITTLE, 0xFF - bytes);
    buffer_set_uint(file, 0x302, 2, ENDIAN_LITTLE, bytes);
    buffer_set_uint(file, 0x304, 4, ENDIAN_BIG, bytes);
    buffer_set_uint(file, 0x308, 2, ENDIAN_LITTLE, 0x5A5A - words);
    buffer_set_uint(file, 0x30C, 4, ENDIAN_BIG, longs);
}

/* The arrows are left out of the table, for the manual's reader to find. */
static void write_save(const char *path, unsigned gold, uint8_t arrows)
{
    struct buffer file = {0};
    sample_noise(&file, SAVE_SIZE, 7);
    buffer_set_uint(&file, 0x10, 4, ENDIAN_BIG, gold);
    file.data[0x14] = 1;
    file.data[0x15] = 0x57;
    buffer_set_uint(&file, 0x16, 3, ENDIAN_BIG, 0x012345);
    file.data[0x1A] = arrows;
    fill_party(&file);
    fill_world(&file);
    buffer_set_uint(&file, 0, 4, ENDIAN_LITTLE, span_crc32(0, span_from(buffer_span(&file), 4)));
    sample_write(path, &file);
}

SAMPLE_BUILDER(layout)
{
    write_save("layout/quest.sav", 1200, 12);
    write_text("layout/quest.csv", table);
    write_letters();
    write_save("layout/later.sav", 1150, 32);
    write_text("layout/later.csv", table);
}
