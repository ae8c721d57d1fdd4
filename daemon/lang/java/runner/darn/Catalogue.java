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
import javax.lang.model.element.VariableElement;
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

    private static final List<String> WIDENINGS = List.of("byte", "short", "int", "long", "float", "double");
    private static final Set<String> MONITOR_METHODS = Set.of("wait", "notify", "notifyAll", "finalize");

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

    /** Kinds, shape and type; or nothing, for an expression that does not compile. */
    List<Object> answer(TypeMirror type, TypeElement viewer) {
        if (type == null || type.getKind() == TypeKind.ERROR || type.getKind() == TypeKind.NONE
            || type.getKind() == TypeKind.PACKAGE || type.getKind() == TypeKind.EXECUTABLE) {
            return List.of();
        }
        String name = nameOf(type);
        return List.of(described.get(name).number("kinds"), shapeOf(type, viewer), name);
    }

    /** Types are told apart by their erasure. The compiler has the last word on their arguments. */
    String nameOf(TypeMirror given) {
        if (given.getKind() == TypeKind.VOID || given.getKind() == TypeKind.NULL) {
            String name = given.getKind() == TypeKind.VOID ? "void" : "null";
            described.put(name, new Message().with("kinds", name.equals("null") ? NOTHING : 0));
            return name;
        }
        TypeMirror type = types.erasure(given);
        String name = type instanceof DeclaredType declared ? elements.getBinaryName((TypeElement) declared.asElement()).toString()
            : type instanceof ArrayType array ? nameOf(array.getComponentType()) + "[]"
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
            description.with("rank", rank + 1).with("primitive", type.getKind().isPrimitive());
        }
        addSupertypes(type.getKind().isPrimitive() ? types.boxedClass(primitive).asType() : type, supertypes);
        description.with("kinds", primitive != null ? (primitive.getKind() == TypeKind.BOOLEAN ? BOOLEAN : NUMBER)
                                  : name.equals("java.lang.String") ? STRING
                                  : type.getKind() == TypeKind.ARRAY ? LIST : OBJECT);
        description.with("is", supertypes);
        if (type instanceof ArrayType array) {
            description.with("element", nameOf(array.getComponentType()));
        }
    }

    private PrimitiveType primitiveOf(TypeMirror type) {
        if (type.getKind().isPrimitive()) {
            return types.getPrimitiveType(type.getKind());
        }
        return type.toString().matches("java\\.lang\\.(Byte|Short|Integer|Long|Float|Double|Character|Boolean)")
            ? types.unboxedType(type)
            : null;
    }

    private void addSupertypes(TypeMirror type, Set<String> names) {
        if (type instanceof DeclaredType declared && names.add(elements.getBinaryName((TypeElement) declared.asElement()).toString())) {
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
        String key = type instanceof DeclaredType ? type + " " + viewer : type.getKind() == TypeKind.ARRAY ? "[]" : "";
        if (!shapeNumbers.containsKey(key)) {
            shapeNumbers.put(key, shapes.size());
            shapes.add(membersOf(type, viewer));
        }
        return shapeNumbers.get(key);
    }

    private List<Message> membersOf(TypeMirror type, TypeElement viewer) {
        List<Message> members = new ArrayList<>();
        if (type.getKind() == TypeKind.ARRAY) {
            members.add(new Message().with("name", "length").with("final", true)
                            .with("type", nameOf(types.getPrimitiveType(TypeKind.INT))));
        } else if (type.getKind() == TypeKind.DECLARED) {
            DeclaredType declared = (DeclaredType) type;
            TypeElement owner = (TypeElement) declared.asElement();
            Set<Element> all = new LinkedHashSet<>(ElementFilter.constructorsIn(owner.getEnclosedElements()));

            all.addAll(elements.getAllMembers(owner));
            for (Element member : all) {
                if (!(member instanceof TypeElement) && isAccessible(member, owner, viewer)
                    && !MONITOR_METHODS.contains(member.getSimpleName().toString())) {
                    members.add(describeMember(declared, member));
                }
            }
        }
        return members;
    }

    private Message describeMember(DeclaredType owner, Element member) {
        TypeMirror type = types.asMemberOf(owner, member);
        Message description = new Message().with("name", member.getSimpleName().toString());

        flag(description, "static", member.getModifiers().contains(Modifier.STATIC));
        flag(description, "own", member.getEnclosingElement().equals(owner.asElement()));
        if (member instanceof ExecutableElement method) {
            List<String> parameters = new ArrayList<>();
            for (TypeMirror parameter : ((ExecutableType) type).getParameterTypes()) {
                parameters.add(nameOf(parameter));
            }
            List<String> names = new ArrayList<>();
            for (VariableElement parameter : method.getParameters()) {
                names.add(parameter.getSimpleName().toString());
            }
            boolean makes = member.getKind() == ElementKind.CONSTRUCTOR;
            flag(description, "variadic", method.isVarArgs());
            return description.with("name", makes ? "" : null).with("takes", parameters).with("names", names)
                .with("type", nameOf(makes ? owner : ((ExecutableType) type).getReturnType()));
        }
        flag(description, "final", member.getModifiers().contains(Modifier.FINAL));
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
        return modifiers.contains(Modifier.PUBLIC)
            || elements.getPackageOf(member).equals(elements.getPackageOf(viewer))
            || (modifiers.contains(Modifier.PROTECTED) && outermost(owner).equals(outermost(viewer)));
    }

    private static Element outermost(Element element) {
        Element outer = element.getEnclosingElement();
        return outer == null || outer.getKind() == ElementKind.PACKAGE ? element : outermost(outer);
    }
}
