/* How the JavaScript and TypeScript grammars map to neutral roles. */
#include "lang/js/js.h"

const NodeRule js_nodes[] = {
    {"comment html_comment hash_bang_line optional_chain", .flags = RULE_SKIPPED},
    {"else_clause switch_body", .flags = RULE_TRANSPARENT},

    {"program", ROLE_MODULE, SLOT_STATEMENT, 0},
    {"statement_block", ROLE_BLOCK, SLOT_STATEMENT, 0},
    {"if_statement", ROLE_IF, SLOT_NONE, 0},
    {"for_statement for_in_statement while_statement do_statement", ROLE_LOOP, SLOT_NONE, 0},
    {"switch_statement", ROLE_SWITCH, SLOT_NONE, 0},
    {"switch_case switch_default", ROLE_CASE, SLOT_STATEMENT, 0},
    {"try_statement", ROLE_TRY, SLOT_NONE, 0},
    {"catch_clause", ROLE_CATCH, SLOT_NONE, 0},
    {"labeled_statement with_statement", ROLE_LABEL, SLOT_NONE, 0},
    {"return_statement", ROLE_RETURN, SLOT_VALUE, 0},
    {"throw_statement", ROLE_THROW, SLOT_VALUE, 0},
    {"break_statement", ROLE_BREAK, SLOT_NONE, 0},
    {"continue_statement", ROLE_CONTINUE, SLOT_NONE, 0},
    {"expression_statement", ROLE_EFFECT, SLOT_VALUE, 0},
    {"lexical_declaration", ROLE_DECLARATION, SLOT_NONE, 0},
    {"variable_declaration", ROLE_DECLARATION, SLOT_NONE, NODE_HOISTED},
    {"variable_declarator", ROLE_DECLARATOR, SLOT_NONE, 0},
    {"import_statement", ROLE_IMPORT, SLOT_NONE, NODE_FROZEN},
    {"export_statement", ROLE_EXPORT, SLOT_NONE, 0},

    {"function_declaration function_expression generator_function generator_function_declaration "
     "arrow_function method_definition",
     ROLE_FUNCTION, SLOT_NONE, TRAIT_ROOTED},
    {"class class_declaration abstract_class_declaration", ROLE_CLASS, SLOT_NONE, TRAITS},
    {"formal_parameters", ROLE_PARAMETERS, SLOT_NAME, 0},
    {"object_pattern array_pattern rest_pattern pair_pattern assignment_pattern "
     "object_assignment_pattern required_parameter optional_parameter import_clause named_imports "
     "namespace_import import_specifier import_require_clause",
     ROLE_PATTERN, SLOT_NAME, 0},

    {"assignment_expression augmented_assignment_expression", ROLE_ASSIGN, SLOT_NONE, TRAITS},
    {"ternary_expression", ROLE_TERNARY, SLOT_NONE, 0},
    {"binary_expression", ROLE_BINARY, SLOT_NONE, 0},
    {"unary_expression", ROLE_UNARY, SLOT_NONE, 0},
    {"await_expression", ROLE_UNARY, SLOT_OPERAND, TRAITS},
    {"update_expression", ROLE_UPDATE, SLOT_NONE, TRAITS},
    {"call_expression", ROLE_CALL, SLOT_NONE, 0},
    {"new_expression", ROLE_NEW, SLOT_NONE, TRAIT_EFFECTS},
    {"arguments", ROLE_ARGUMENTS, SLOT_ITEM, 0},
    {"member_expression", ROLE_MEMBER, SLOT_NONE, 0},
    {"subscript_expression", ROLE_INDEX, SLOT_NONE, 0},
    {"parenthesized_expression", ROLE_PARENTHESES, SLOT_VALUE, 0},
    {"array", ROLE_ARRAY, SLOT_ITEM, 0},
    {"object", ROLE_OBJECT, SLOT_ITEM, 0},
    {"pair field_definition public_field_definition", ROLE_PAIR, SLOT_NONE, 0},
    {"template_string", ROLE_TEMPLATE, SLOT_NONE, 0},
    {"spread_element template_substitution computed_property_name", ROLE_OTHER, SLOT_VALUE, 0},
    {"sequence_expression yield_expression", ROLE_EXPRESSION, SLOT_VALUE, TRAITS},
    {"as_expression satisfies_expression non_null_expression type_assertion", ROLE_CAST,
     SLOT_OPERAND, TRAIT_ROOTED},
    {"jsx_element jsx_self_closing_element", ROLE_EXPRESSION, SLOT_NONE, TRAITS},
    {"jsx_expression", ROLE_OTHER, SLOT_VALUE, 0},

    {"identifier shorthand_property_identifier shorthand_property_identifier_pattern", ROLE_NAME,
     SLOT_NONE, 0},
    {"property_identifier", ROLE_FIELD, SLOT_NONE, 0},
    {"private_property_identifier", ROLE_FIELD, SLOT_NONE, TRAIT_ROOTED},
    {"this", ROLE_SELF, SLOT_NONE, 0},
    {"number", ROLE_NUMBER, SLOT_NONE, 0},
    {"string", ROLE_STRING, SLOT_NONE, 0},
    {"regex", ROLE_REGEX, SLOT_NONE, 0},
    {"true false", ROLE_BOOLEAN, SLOT_NONE, 0},
    {"null undefined", ROLE_NULL, SLOT_NONE, 0},

    {"super import meta_property type_annotation type_arguments type_parameters type_identifier "
     "predefined_type generic_type union_type array_type object_type function_type tuple_type "
     "literal_type type_query type_predicate_annotation asserts_annotation interface_declaration "
     "type_alias_declaration ambient_declaration enum_declaration function_signature "
     "method_signature abstract_method_signature index_signature implements_clause decorator",
     ROLE_TYPE, SLOT_NONE, TRAIT_ROOTED},
    {0},
};

const FieldRule js_fields[] = {
    {"assignment_pattern object_assignment_pattern for_in_statement", "left", SLOT_NAME},
    {"assignment_pattern object_assignment_pattern for_in_statement", "right", SLOT_VALUE},
    {"pair_pattern", "value", SLOT_NAME},
    {"switch_case switch_default", "body", SLOT_STATEMENT},
    {"switch_statement labeled_statement", "body", SLOT_NONE},
    {"arrow_function catch_clause", "parameter", SLOT_NAME},
    {"jsx_opening_element jsx_closing_element jsx_self_closing_element export_specifier "
     "internal_module module",
     "name", SLOT_NONE},
    {"extends_clause", "value", SLOT_NONE},

    {NULL, "name", SLOT_NAME},
    {NULL, "value", SLOT_VALUE},
    {NULL, "index", SLOT_VALUE},
    {NULL, "parameters", SLOT_PARAMETERS},
    {NULL, "body", SLOT_BODY},
    {NULL, "condition", SLOT_CONDITION},
    {NULL, "consequence", SLOT_THEN},
    {NULL, "alternative", SLOT_ELSE},
    {NULL, "initializer", SLOT_INIT},
    {NULL, "increment", SLOT_STEP},
    {NULL, "left", SLOT_LEFT},
    {NULL, "right", SLOT_RIGHT},
    {NULL, "argument", SLOT_OPERAND},
    {NULL, "function", SLOT_CALLEE},
    {NULL, "constructor", SLOT_CALLEE},
    {NULL, "arguments", SLOT_ARGUMENTS},
    {NULL, "object", SLOT_OBJECT},
    {NULL, "property", SLOT_KEY},
    {NULL, "key", SLOT_KEY},
    {0},
};
