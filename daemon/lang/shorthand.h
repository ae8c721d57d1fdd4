/* Short names that keep a vocabulary's tables to one line a row. No header includes this. */
#pragma once

#include "syntax/language.h"

#define ATOM BINDS_ATOM
#define UNARY BINDS_UNARY
#define ITEM BINDS_ASSIGN

#define NUMBER KIND_NUMBER
#define STRING KIND_STRING
#define BOOLEAN KIND_BOOLEAN
#define LIST KIND_LIST /* or any other collection but a mapping */
#define OBJECT KIND_OBJECT
#define NOTHING KIND_NOTHING
#define ANY KIND_ANY
