/* A format that is only a root folder, for testing what formats are built from. */
#pragma once

#include "tests/unit/fixture.h"

/* Opens a copy of `content` with `root` as its tree, and returns the result. */
int toy_open(struct fixture *fixture, const struct node_type *root, struct span content);

/* A string literal with NULs in it, as a span. */
#define BYTES(literal) span_of((literal), sizeof(literal) - 1)

#define assert_bytes(span, literal) ck_assert(span_equal((span), BYTES(literal)))
