#include "formats/wing_commander/names.h"

const struct choice wc_ships[] = {
    {"hornet", 0}, {"rapier", 1}, {"scimitar", 2}, {"raptor", 3}, {0}};
