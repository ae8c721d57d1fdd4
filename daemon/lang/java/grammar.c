/* How the Java grammar maps to neutral roles. */
#include "lang/java/java.h"

const NodeRule java_nodes[] = {
    {"line_comment block_comment modifiers marker_annotation annotation type_parameters "
     "type_arguments dimensions throws superclass super_interfaces extends_interfaces permits "
     "receiver_parameter package_declaration import_declaration module_declaration",
     .flags = RULE_SKIPPED},
    {"class_body interface_body enum_body enum_body_declarations annotation_type_body switch_block "
     "resource_specification",
     .flags = RULE_TRANSPARENT},

    {"program", ROLE_MODULE, SLOT_NONE, 0},
    {"block constructor_body", ROLE_BLOCK, SLOT_STATEMENT, 0},
    {"if_statement", ROLE_IF, SLOT_NONE, 0},
    {"for_statement enhanced_for_statement while_statement do_statement", ROLE_LOOP, SLOT_NONE, 0},
    {"switch_expression", ROLE_SWITCH, SLOT_NONE, TRAITS},
    {"switch_block_statement_group", ROLE_CASE, SLOT_STATEMENT, 0},
    {"switch_label", ROLE_OTHER, SLOT_VALUE, 0},
    {"try_statement try_with_resources_statement", ROLE_TRY, SLOT_NONE, 0},
    {"catch_clause", ROLE_CATCH, SLOT_NONE, 0},
    {"labeled_statement synchronized_statement", ROLE_LABEL, SLOT_NONE, 0},
    {"return_statement", ROLE_RETURN, SLOT_VALUE, 0},
    {"throw_statement", ROLE_THROW, SLOT_VALUE, 0},
    {"yield_statement", ROLE_BREAK, SLOT_VALUE, 0},
    {"break_statement", ROLE_BREAK, SLOT_NONE, 0},
    {"continue_statement", ROLE_CONTINUE, SLOT_NONE, 0},
    {"expression_statement", ROLE_EFFECT, SLOT_VALUE, 0},
    {"explicit_constructor_invocation", ROLE_OTHER, SLOT_NONE, NODE_PINNED | NODE_LEADS | TRAITS},
    {"assert_statement", ROLE_OTHER, SLOT_NONE, NODE_FROZEN},
    {"local_variable_declaration field_declaration constant_declaration", ROLE_DECLARATION,
     SLOT_NONE, 0},
    {"enum_constant", ROLE_DECLARATION, SLOT_NONE, NODE_CONSTANT},
    {"variable_declarator", ROLE_DECLARATOR, SLOT_NONE, 0},

    {"method_declaration constructor_declaration compact_constructor_declaration", ROLE_FUNCTION,
     SLOT_NONE, 0},
    {"lambda_expression", ROLE_FUNCTION, SLOT_NONE, TRAITS},
    {"class_declaration interface_declaration enum_declaration record_declaration "
     "annotation_type_declaration",
     ROLE_CLASS, SLOT_NONE, 0},
    {"formal_parameters inferred_parameters", ROLE_PARAMETERS, SLOT_NAME, 0},
    {"formal_parameter spread_parameter catch_formal_parameter resource", ROLE_PATTERN, SLOT_NONE,
     0},

    {"assignment_expression", ROLE_ASSIGN, SLOT_NONE, TRAITS},
    {"ternary_expression", ROLE_TERNARY, SLOT_NONE, 0},
    {"binary_expression instanceof_expression", ROLE_BINARY, SLOT_NONE, 0},
    {"unary_expression", ROLE_UNARY, SLOT_NONE, 0},
    {"update_expression", ROLE_UPDATE, SLOT_OPERAND, TRAITS},
    {"cast_expression", ROLE_CAST, SLOT_NONE, 0},
    {"method_invocation", ROLE_CALL, SLOT_NONE, RULE_FLAT_CALL},
    {"object_creation_expression array_creation_expression", ROLE_NEW, SLOT_NONE, TRAIT_EFFECTS},
    {"dimensions_expr", ROLE_OTHER, SLOT_VALUE, 0},
    {"argument_list", ROLE_ARGUMENTS, SLOT_ITEM, 0},
    {"field_access", ROLE_MEMBER, SLOT_NONE, 0},
    {"array_access", ROLE_INDEX, SLOT_NONE, 0},
    {"parenthesized_expression", ROLE_PARENTHESES, SLOT_VALUE, 0},
    {"array_initializer", ROLE_ARRAY, SLOT_ITEM, 0},

    {"identifier", ROLE_NAME, SLOT_NONE, 0},
    {"this", ROLE_SELF, SLOT_NONE, 0},
    {"decimal_integer_literal hex_integer_literal octal_integer_literal binary_integer_literal "
     "decimal_floating_point_literal hex_floating_point_literal character_literal",
     ROLE_NUMBER, SLOT_NONE, 0},
    {"string_literal", ROLE_STRING, SLOT_NONE, 0},
    {"true false", ROLE_BOOLEAN, SLOT_NONE, 0},
    {"null_literal", ROLE_NULL, SLOT_NONE, 0},

    {"type_identifier scoped_type_identifier generic_type array_type annotated_type integral_type "
     "floating_point_type boolean_type void_type catch_type class_literal method_reference "
     "annotation_type_element_declaration",
     ROLE_TYPE, SLOT_NONE, 0},
    {"super pattern record_pattern guard", ROLE_TYPE, SLOT_NONE, TRAIT_ROOTED},
    {0},
};

const FieldRule java_fields[] = {
    {"method_invocation", "name", SLOT_CALLEE},
    {"cast_expression", "value", SLOT_OPERAND},
    {"switch_expression", "condition", SLOT_VALUE},
    {"switch_expression synchronized_statement class_declaration interface_declaration "
     "enum_declaration record_declaration annotation_type_declaration enum_constant",
     "body", SLOT_NONE},

    {NULL, "name", SLOT_NAME},
    {NULL, "type", SLOT_TYPE},
    {NULL, "value", SLOT_VALUE},
    {NULL, "index", SLOT_VALUE},
    {NULL, "parameters", SLOT_PARAMETERS},
    {NULL, "body", SLOT_BODY},
    {NULL, "condition", SLOT_CONDITION},
    {NULL, "consequence", SLOT_THEN},
    {NULL, "alternative", SLOT_ELSE},
    {NULL, "init", SLOT_INIT},
    {NULL, "update", SLOT_STEP},
    {NULL, "left", SLOT_LEFT},
    {NULL, "right", SLOT_RIGHT},
    {NULL, "operand", SLOT_OPERAND},
    {NULL, "arguments", SLOT_ARGUMENTS},
    {NULL, "object", SLOT_OBJECT},
    {NULL, "array", SLOT_OBJECT},
    {NULL, "field", SLOT_KEY},
    {0},
};
