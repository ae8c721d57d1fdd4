package darn;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.PrimitiveType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.type.TypeVariable;
import javax.lang.model.util.ElementFilter;
import javax.lang.model.util.Elements;
import javax.lang.model.util.Types;

/** The types and members that an `observe` request has met, as proto/runner.md has them. */
final class Catalogue {

    /** The bits of KIND_* in language.h. */
    private static final int NUMBER = 1;
    private static final int STRING = 2;
    private static final int BOOLEAN = 4;
    private static final int LIST = 8;
    private static final int OBJECT = 16;
    private static final int NOTHING = 64;

    private static final List<String> WIDENINGS = List.of(
        "byte",
        "short",
        "int",
        "long",
        "float",
        "double"
    );
    private static final Set<String> BOXES = Set.of(
        "Byte",
        "Short",
        "Integer",
        "Long",
        "Float",
        "Double",
        "Character",
        "Boolean"
    );

    /** Every object has these, and no fix calls for one. */
    private static final Set<String> UNIVERSAL_METHODS = Set.of(
        "wait",
        "notify",
        "notifyAll",
        "finalize",
        "getClass",
        "hashCode"
    );

    private final Types types;
    private final Elements elements;
    private final Map<String, Message> described = new LinkedHashMap<>();
    private final Map<String, Integer> shapeNumbers = new HashMap<>();
    private final List<List<Message>> shapes = new ArrayList<>();

    Catalogue(Types types, Elements elements) {
        this.types = types;
        this.elements = elements;
    }

    Message toMessage() {
        return new Message().with("types", described).with("members", shapes);
    }

    /** A type and the number of its members; or nothing, for an expression that does not compile. */
    List<Object> answer(TypeMirror type, TypeElement viewer) {
        if (
            type == null ||
            type.getKind() == TypeKind.ERROR ||
            type.getKind() == TypeKind.NONE ||
            type.getKind() == TypeKind.PACKAGE ||
            type.getKind() == TypeKind.EXECUTABLE
        ) {
            return List.of();
        }
        return List.of(nameOf(type), shapeOf(type, viewer));
    }

    /** Types are told apart by their erasure. The compiler has the last word on their arguments. */
    String nameOf(TypeMirror given) {
        if (given.getKind() == TypeKind.VOID || given.getKind() == TypeKind.NULL) {
            String name = given.getKind() == TypeKind.VOID ? "void" : "null";
            described.put(name, new Message().with("kinds", name.equals("null") ? NOTHING : 0));
            return name;
        }
        TypeMirror type = types.erasure(given);
        String name =
            type instanceof DeclaredType declared
                ? elements.getBinaryName((TypeElement) declared.asElement()).toString()
                : type instanceof ArrayType array
                  ? nameOf(array.getComponentType()) + "[]"
                  : type.getKind().name().toLowerCase(Locale.ROOT);
        if (!described.containsKey(name)) {
            Message description = new Message();
            described.put(name, description);
            describe(type, name, description);
        }
        return name;
    }

    private void describe(TypeMirror type, String name, Message description) {
        Set<String> supertypes = new LinkedHashSet<>();
        PrimitiveType primitive = primitiveOf(type);

        if (primitive != null) {
            String plain = nameOf(primitive);
            int rank = WIDENINGS.indexOf(plain.equals("char") ? "short" : plain);
            supertypes.add(plain);
            supertypes.addAll(rank < 0 ? List.of() : WIDENINGS.subList(rank + 1, WIDENINGS.size()));
            description.with("width", rank + 1).with("primitive", type.getKind().isPrimitive());
            flag(description, "fractional", rank >= WIDENINGS.indexOf("float"));
        }
        addSupertypes(
            type.getKind().isPrimitive() ? types.boxedClass(primitive).asType() : type,
            supertypes
        );
        description.with(
            "kinds",
            primitive != null
                ? primitive.getKind() == TypeKind.BOOLEAN
                    ? BOOLEAN
                    : NUMBER
                : name.equals("java.lang.String")
                  ? STRING
                  : type.getKind() == TypeKind.ARRAY
                    ? LIST
                    : OBJECT
        );
        description.with("is", supertypes).with("written", written(type));
        flag(description, "library", name.startsWith("java."));
        flag(description, "universal", name.equals("java.lang.Object"));
        if (type instanceof ArrayType array) {
            description.with("element", nameOf(array.getComponentType()));
        }
    }

    /** Without its package, which the code that meets a type has mostly imported. */
    private static String written(TypeMirror type) {
        return type instanceof DeclaredType declared
            ? declared.asElement().getSimpleName().toString()
            : type instanceof ArrayType array
              ? written(array.getComponentType()) + "[]"
              : type.getKind().name().toLowerCase(Locale.ROOT);
    }

    private PrimitiveType primitiveOf(TypeMirror type) {
        if (type.getKind().isPrimitive()) {
            return types.getPrimitiveType(type.getKind());
        }
        return BOXES.contains(written(type)) && type.toString().startsWith("java.lang.")
            ? types.unboxedType(type)
            : null;
    }

    private void addSupertypes(TypeMirror type, Set<String> names) {
        if (
            type instanceof DeclaredType declared &&
            names.add(elements.getBinaryName((TypeElement) declared.asElement()).toString())
        ) {
            for (TypeMirror supertype : types.directSupertypes(type)) {
                addSupertypes(supertype, names);
            }
        }
        names.add("java.lang.Object");
    }

    /** The number of the list of a type's members that code in `viewer` may use. */
    int shapeOf(TypeMirror given, TypeElement viewer) {
        TypeMirror type = given;
        while (type instanceof TypeVariable variable) {
            type = variable.getUpperBound();
        }
        String name =
            type instanceof DeclaredType
                ? type.toString()
                : type.getKind() == TypeKind.ARRAY
                  ? "[]"
                  : "";
        // The JDK's classes look the same from everywhere.
        String key =
            name.startsWith("java.") || !(type instanceof DeclaredType)
                ? name
                : name + " " + viewer;
        if (!shapeNumbers.containsKey(key)) {
            shapeNumbers.put(key, shapes.size());
            shapes.add(membersOf(type, viewer));
        }
        return shapeNumbers.get(key);
    }

    private List<Message> membersOf(TypeMirror type, TypeElement viewer) {
        List<Message> members = new ArrayList<>();
        if (type.getKind() == TypeKind.ARRAY) {
            members.add(
                new Message()
                    .with("name", "length")
                    .with("constant", true)
                    .with("type", nameOf(types.getPrimitiveType(TypeKind.INT)))
            );
        } else if (type.getKind() == TypeKind.DECLARED) {
            DeclaredType declared = (DeclaredType) type;
            TypeElement owner = (TypeElement) declared.asElement();
            Set<Element> all = new LinkedHashSet<>(
                ElementFilter.constructorsIn(owner.getEnclosedElements())
            );

            all.addAll(elements.getAllMembers(owner));
            for (Element member : all) {
                if (
                    !(member instanceof TypeElement) &&
                    isAccessible(member, owner, viewer) &&
                    !UNIVERSAL_METHODS.contains(member.getSimpleName().toString())
                ) {
                    members.add(describeMember(declared, member));
                }
            }
        }
        return members;
    }

    private Message describeMember(DeclaredType owner, Element member) {
        TypeMirror type = types.asMemberOf(owner, member);
        Message description = new Message().with("name", member.getSimpleName().toString());

        flag(description, "shared", member.getModifiers().contains(Modifier.STATIC));
        if (member instanceof ExecutableElement method) {
            List<String> parameters = new ArrayList<>();
            for (TypeMirror parameter : ((ExecutableType) type).getParameterTypes()) {
                parameters.add(nameOf(parameter));
            }
            boolean makes = member.getKind() == ElementKind.CONSTRUCTOR;
            flag(description, "variadic", method.isVarArgs());
            return description
                .with("name", makes ? "" : null)
                .with("takes", parameters)
                .with("type", nameOf(makes ? owner : ((ExecutableType) type).getReturnType()));
        }
        flag(description, "constant", member.getModifiers().contains(Modifier.FINAL));
        return description.with("type", nameOf(type));
    }

    private static void flag(Message description, String name, boolean value) {
        description.with(name, value ? true : null);
    }

    private boolean isAccessible(Element member, TypeElement owner, TypeElement viewer) {
        Set<Modifier> modifiers = member.getModifiers();
        if (modifiers.contains(Modifier.PRIVATE)) {
            return outermost(member).equals(outermost(viewer));
        }
        return (
            modifiers.contains(Modifier.PUBLIC) ||
            elements.getPackageOf(member).equals(elements.getPackageOf(viewer)) ||
            (modifiers.contains(Modifier.PROTECTED) && outermost(owner).equals(outermost(viewer)))
        );
    }

    private static Element outermost(Element element) {
        Element outer = element.getEnclosingElement();
        return outer == null || outer.getKind() == ElementKind.PACKAGE ? element : outermost(outer);
    }
}
