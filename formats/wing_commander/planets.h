/* The objects in a system's sky, and their pictures, which are in the archives beside a campaign.
 */
#pragma once

#include "formats/format.h"

enum { WC_SKY_SIZE = 32 }; /* one system's row of the sky table */

struct wc_planets;

/*
 * Finds the archives and the palette for the campaign that `folder` is part of. Only the second
 * Secret Missions have a second archive. It lasts as long as the tree; NULL if memory ran out.
 */
struct wc_planets *wc_planets_find(struct node *folder, bool second_archive);

/* Adds planets/, from row `system->index` of the sky table, and for a used system its pictures. */
int wc_planets_add(struct node *system, struct wc_planets *planets, struct layer *table, bool used,
                   struct span name, struct error *error);
