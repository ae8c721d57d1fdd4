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

/* Rows of Operators that C and Java share. Each vocabulary names its own levels of binding. */
/* clang-format off */
#define C_LIKE_OPERATORS \
    {"+", OPERATOR_ARITHMETIC, SUM, 0, FALSE, 1, "- *", NULL}, \
    {"-", OPERATOR_ARITHMETIC, SUM, 0, FALSE, 1, "+", NULL}, \
    {"*", OPERATOR_ARITHMETIC, PRODUCT, 0, TRUE, 0.7, "/ +", NULL}, \
    {"/", OPERATOR_ARITHMETIC, PRODUCT, 0, FALSE, 0.5, "* %", NULL}, \
    {"%", OPERATOR_ARITHMETIC, PRODUCT, 0, FALSE, 0.4, "/", NULL}, \
    {"<", OPERATOR_ORDER, ORDER, 0, FALSE, 1, "<= >", ">="}, \
    {"<=", OPERATOR_ORDER, ORDER, 0, FALSE, 0.9, "< >=", ">"}, \
    {">", OPERATOR_ORDER, ORDER, 0, FALSE, 1, ">= <", "<="}, \
    {">=", OPERATOR_ORDER, ORDER, 0, FALSE, 0.9, "> <=", "<"}, \
    {"==", OPERATOR_EQUALITY, EQUALITY, 0, TRUE, 1, "!=", "!="}, \
    {"!=", OPERATOR_EQUALITY, EQUALITY, 0, TRUE, 1, "==", "=="}, \
    {"&&", OPERATOR_LOGICAL, AND, 0, FALSE, 1, "||", NULL}, \
    {"||", OPERATOR_LOGICAL, OR, 0, FALSE, 1, "&&", NULL}, \
    {"&", OPERATOR_BITWISE, BIT_AND, 0, TRUE, 1, "| &&", NULL}, \
    {"|", OPERATOR_BITWISE, BIT_OR, 0, TRUE, 1, "& ||", NULL}

#define C_LIKE_ASSIGNMENTS \
    {"+=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 1, "-= =", NULL}, \
    {"-=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.6, "+=", NULL}, \
    {"*=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.3, "+= /=", NULL}, \
    {"/=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.2, "*= %=", NULL}, \
    {"%=", OPERATOR_ASSIGNMENT, ITEM, 0, FALSE, 0.03, "/=", NULL}
/* clang-format on */
