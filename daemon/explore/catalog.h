/* The catalog: what can be called in order to reach some routines, and with what. */
#pragma once

#include "explore/explorer.h"
#include "explore/vary.h"

typedef struct Catalog Catalog;

/* Surveys the modules of the aim's routines and of their callers. */
Catalog *catalog_new(const Grounds *grounds, Stage *stage, const Aim *aim, Muse *muse,
                     GError **error);
void catalog_free(Catalog *catalog);

/* The aim's Routines, then those that lead to them. */
const GArray *catalog_routines(const Catalog *catalog);

/* Why no call is known to lead to the aim, or NULL. */
const char *catalog_obstacle(const Catalog *catalog);

/* Takes in the arguments of real calls, which are a better guide than any guess. */
void catalog_study(Catalog *catalog, Script *script);

/* A call that leads to the aim, after the calls that make its objects; or NULL. `astray`
 * takes any call, since names do not show every way to the aim. */
Script *catalog_invent(Catalog *catalog, gboolean astray);

/* Whether an object of one of these types has a method that leads to the aim. */
gboolean catalog_has_lead(const Catalog *catalog, const json_t *types);

/* Each changes a script, if it can, given the `types` of its take. The first calls a method of one
 * of its objects. The second gives one call another argument, or one more or fewer. */
gboolean catalog_extend(Catalog *catalog, Script *script, const json_t *types);
gboolean catalog_reargue(Catalog *catalog, Script *script, const json_t *types);
