/* How the C grammar maps to neutral roles. */
#include "lang/c/c.h"

const NodeRule c_nodes[] = {
    {"comment storage_class_specifier type_qualifier attribute_specifier attribute_declaration "
     "ms_declspec_modifier ms_call_modifier ms_pointer_modifier variadic_parameter",
     .flags = RULE_SKIPPED},
    {"pointer_declarator array_declarator function_declarator parenthesized_declarator "
     "attributed_declarator else_clause labeled_statement linkage_specification declaration_list "
     "extension_expression",
     .flags = RULE_TRANSPARENT},

    {"translation_unit", ROLE_MODULE, SLOT_NONE, 0},
    {"compound_statement", ROLE_BLOCK, SLOT_STATEMENT, 0},
    {"if_statement", ROLE_IF, SLOT_NONE, 0},
    {"for_statement while_statement do_statement", ROLE_LOOP, SLOT_NONE, 0},
    {"switch_statement", ROLE_SWITCH, SLOT_NONE, 0},
    {"case_statement", ROLE_CASE, SLOT_STATEMENT, 0},
    {"statement_identifier", ROLE_LABEL, SLOT_NONE, NODE_FROZEN},
    {"return_statement", ROLE_RETURN, SLOT_VALUE, 0},
    {"break_statement goto_statement", ROLE_BREAK, SLOT_NONE, 0},
    {"continue_statement", ROLE_CONTINUE, SLOT_NONE, 0},
    {"expression_statement", ROLE_EFFECT, SLOT_VALUE, 0},
    {"declaration", ROLE_DECLARATION, SLOT_NONE, 0},
    {"preproc_def", ROLE_DECLARATION, SLOT_NONE, NODE_CONSTANT},
    {"init_declarator", ROLE_DECLARATOR, SLOT_NONE, 0},

    {"function_definition", ROLE_FUNCTION, SLOT_NONE, 0},
    {"parameter_list", ROLE_PARAMETERS, SLOT_NAME, 0},
    {"parameter_declaration", ROLE_PATTERN, SLOT_NONE, 0},

    {"assignment_expression", ROLE_ASSIGN, SLOT_NONE, TRAITS},
    {"conditional_expression", ROLE_TERNARY, SLOT_NONE, 0},
    {"binary_expression", ROLE_BINARY, SLOT_NONE, 0},
    {"unary_expression pointer_expression", ROLE_UNARY, SLOT_NONE, 0},
    {"update_expression", ROLE_UPDATE, SLOT_OPERAND, TRAITS},
    {"cast_expression", ROLE_CAST, SLOT_NONE, 0},
    {"comma_expression", ROLE_EXPRESSION, SLOT_ITEM, 0},
    {"compound_literal_expression", ROLE_NEW, SLOT_NONE, TRAITS},
    {"call_expression", ROLE_CALL, SLOT_NONE, 0},
    {"argument_list", ROLE_ARGUMENTS, SLOT_ITEM, 0},
    {"field_expression", ROLE_MEMBER, SLOT_NONE, 0},
    {"subscript_expression", ROLE_INDEX, SLOT_NONE, 0},
    {"parenthesized_expression", ROLE_PARENTHESES, SLOT_VALUE, 0},
    {"initializer_list", ROLE_ARRAY, SLOT_ITEM, 0},
    {"initializer_pair", ROLE_PAIR, SLOT_NONE, 0},

    {"identifier", ROLE_NAME, SLOT_NONE, 0},
    {"field_identifier", ROLE_FIELD, SLOT_NONE, 0},
    {"number_literal char_literal preproc_arg sizeof_expression alignof_expression "
     "offsetof_expression",
     ROLE_NUMBER, SLOT_NONE, 0},
    {"string_literal", ROLE_STRING, SLOT_NONE, 0},
    {"concatenated_string", ROLE_EXPRESSION, SLOT_NONE, NODE_FROZEN},
    {"true false", ROLE_BOOLEAN, SLOT_NONE, 0},
    {"null", ROLE_NULL, SLOT_NONE, 0},

    {"type_identifier primitive_type sized_type_specifier macro_type_specifier struct_specifier "
     "union_specifier enum_specifier type_descriptor type_definition field_designator "
     "subscript_designator subscript_range_designator abstract_pointer_declarator "
     "abstract_array_declarator abstract_function_declarator abstract_parenthesized_declarator",
     ROLE_TYPE, SLOT_NONE, 0},
    {"generic_expression gnu_asm_expression attributed_statement seh_try_statement", ROLE_TYPE,
     SLOT_NONE, TRAITS | NODE_FROZEN},
    {0},
};

const FieldRule c_fields[] = {
    {"cast_expression", "value", SLOT_OPERAND},
    {"switch_statement", "condition", SLOT_VALUE},
    {"switch_statement linkage_specification", "body", SLOT_NONE},
    {"linkage_specification", "value", SLOT_NONE},
    {"field_expression subscript_expression", "argument", SLOT_OBJECT},
    {"comma_expression", "left", SLOT_ITEM},
    {"comma_expression", "right", SLOT_ITEM},
    {"array_declarator", "size", SLOT_NONE},
    {"goto_statement", "label", SLOT_KEY},
    {"preproc_def", "name", SLOT_NAME},

    {NULL, "declarator", SLOT_NAME},
    {NULL, "type", SLOT_TYPE},
    {NULL, "value", SLOT_VALUE},
    {NULL, "index", SLOT_VALUE},
    {NULL, "parameters", SLOT_PARAMETERS},
    {NULL, "body", SLOT_BODY},
    {NULL, "condition", SLOT_CONDITION},
    {NULL, "consequence", SLOT_THEN},
    {NULL, "alternative", SLOT_ELSE},
    {NULL, "initializer", SLOT_INIT},
    {NULL, "update", SLOT_STEP},
    {NULL, "left", SLOT_LEFT},
    {NULL, "right", SLOT_RIGHT},
    {NULL, "argument", SLOT_OPERAND},
    {NULL, "function", SLOT_CALLEE},
    {NULL, "arguments", SLOT_ARGUMENTS},
    {NULL, "field", SLOT_KEY},
    {0},
};
