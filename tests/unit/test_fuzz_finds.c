/* Replays the inputs with which a fuzzer once broke something. */
#include "tests/unit/fixture.h"
#include "tests/unit/fuzz_input.h"

#include <glob.h>

TEST(what_the_fuzzers_found_stays_mended)
{
    glob_t finds;
    ck_assert_int_eq(glob("tests/fuzz/finds/*", 0, NULL, &finds), 0);
    for (size_t i = 0; i < finds.gl_pathc; i++) {
        struct buffer input = load_file(finds.gl_pathv[i]);
        ck_assert_msg(fuzz_input_run(buffer_span(&input)), "%s names no sample", finds.gl_pathv[i]);
        buffer_free(&input);
    }
    globfree(&finds);
}
