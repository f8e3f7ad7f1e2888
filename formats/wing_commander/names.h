/* Names that saves and campaigns share. */
#pragma once

#include "formats/common/field.h"

extern const struct choice wc_ships[];
