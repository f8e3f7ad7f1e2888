#include "formats/common/charset.h"

#include <iconv.h>

static wchar_t ascii_character(uint8_t byte)
{
    return byte < 0x80 ? byte : 0;
}

const struct charset charset_ascii = CHARSET_BYTES("ASCII", ascii_character, 0);

int charset_refuse(const struct charset *charset, wint_t character, struct error *error)
{
    if (character == TEXT_REPLACEMENT)
        return error_set(error, EBADMSG,
                         "U+FFFD stands for a byte that could not be shown; replace or delete it");
    if (text_is_control(character))
        return error_set(error, EBADMSG, "the control character U+%04X cannot be stored here",
                         character);
    return error_set(error, EBADMSG, "the game has no character \"%lc\" (U+%04X); its text is %s",
                     character, character, charset->name);
}

/* Converts as much of `rest` as is valid, and leaves the remainder in it. */
static void convert(const char *from, const char *to, struct span *rest, struct buffer *out)
{
    iconv_t converter = iconv_open(to, from);
    if ((intptr_t)converter == -1) {
        out->failed = true;
        return;
    }
    size_t room = rest->size * 4 + 16, left = rest->size;
    char *output = (char *)buffer_extend(out, room);
    char *input = (char *)rest->data;
    if (output) {
        iconv(converter, &input, &left, &output, &room);
        iconv(converter, NULL, NULL, &output, &room);
        out->size -= room;
        *rest = span_from(*rest, rest->size - left);
    }
    iconv_close(converter);
}

void charset_iconv_decode(const struct charset *charset, struct span bytes, struct buffer *text)
{
    size_t length = 0;
    while (span_uint(bytes, length, charset->unit, ENDIAN_BIG) != 0)
        length += charset->unit;
    struct span rest = span_slice(bytes, 0, length);
    while (rest.size && !text->failed) {
        convert(charset->name, "UTF-8", &rest, text);
        if (rest.size)
            text_append(text, TEXT_REPLACEMENT);
        rest = span_from(rest, charset->unit);
    }
}

int charset_iconv_encode(const struct charset *charset, struct span text, struct buffer *bytes,
                         struct error *error)
{
    convert("UTF-8", charset->name, &text, bytes);
    if (bytes->failed)
        return error_no_memory(error);
    return text.size ? charset_refuse(charset, text_next(&text), error) : 0;
}

void charset_bytes_decode(const struct charset *charset, struct span bytes, struct buffer *text)
{
    const struct byte_map *map = charset->table;
    size_t length = charset->padding[0] ? bytes.size : span_find(bytes, 0, 0);
    while (length && span_u8(bytes, length - 1) == charset->padding[0])
        length--;
    for (size_t i = 0; i < length; i++) {
        wchar_t character = map->to_character(span_u8(bytes, i));
        text_append(text, character ? character : TEXT_REPLACEMENT);
    }
}

int charset_bytes_encode(const struct charset *charset, struct span text, struct buffer *bytes,
                         struct error *error)
{
    const struct byte_map *map = charset->table;
    while (text.size) {
        wint_t character = text_next(&text);
        /* Starting at the character's own number finds ASCII at the first try. */
        unsigned tried = 0;
        while (tried < 256 && (wint_t)map->to_character((uint8_t)(character + tried)) != character)
            tried++;
        if (tried == 256)
            return charset_refuse(charset, character, error);
        buffer_byte(bytes, (uint8_t)(character + tried));
    }
    return buffer_status(bytes, error);
}
