#include "tests/unit/toy_format.h"

int toy_open(struct fixture *fixture, const struct node_type *root, struct span content)
{
    static struct format format = {.name = "toy"};
    struct buffer copy = {0};
    buffer_append(&copy, content);
    document_close(fixture->document);
    fixture->document = NULL;
    format.root = root;
    struct document shape = {.format = &format, .name = "toy", .settings = &fixture->settings};
    return document_open(shape, &copy, &fixture->document, &fixture->error);
}
