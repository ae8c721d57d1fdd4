/* A linker takes from an archive only the members that a program needs, and in a large project that
 * is few of them. The others are neither worth compiling for it, nor able to change its tests. */
#pragma once

#include "lang/c/runner/recipe.h"

/* Gives each test program archives of just the members that it takes now, and keeps the whole ones
 * in its `reserve`. The project's own build must have left its objects in the view. */
void slim_programs(Recipe *recipe);
