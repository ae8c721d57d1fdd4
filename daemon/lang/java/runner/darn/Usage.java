package darn;

import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import com.sun.source.util.TreePath;
import com.sun.source.util.TreePathScanner;
import com.sun.source.util.Trees;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.ExecutableType;
import javax.lang.model.type.TypeMirror;
import javax.lang.model.util.Elements;

/** Learns from a file's attributed trees which classes it depends on, and what it shows others. */
final class Usage extends TreePathScanner<Void, Void> {

    /** Binary names. A class brings its supertypes, whose members it has. */
    final Set<String> classes = new HashSet<>();

    /** Of those, the ones whose constants are read. */
    final Set<String> constants = new HashSet<>();

    private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Trees trees;
    private final Elements elements;
    private long signature;
    private boolean stateful;

    Usage(Trees trees, Elements elements) {
        this.trees = trees;
        this.elements = elements;
    }

    long signature() {
        return signature;
    }

    boolean isStateful() {
        return stateful;
    }

    @Override
    public Void visitVariable(VariableTree tree, Void unused) {
        stateful |=
            trees.getElement(getCurrentPath()) instanceof VariableElement variable &&
            variable.getKind().isField() &&
            variable.getModifiers().contains(Modifier.STATIC) &&
            variable.getConstantValue() == null;
        return super.visitVariable(tree, unused);
    }

    @Override
    public Void scan(Tree tree, Void unused) {
        if (tree == null) {
            return null;
        }
        TreePath path = new TreePath(getCurrentPath(), tree);
        note(trees.getTypeMirror(path));
        if (
            (tree.getKind() == Tree.Kind.IDENTIFIER || tree.getKind() == Tree.Kind.MEMBER_SELECT) &&
            trees.getElement(path) instanceof VariableElement variable &&
            variable.getEnclosingElement() instanceof TypeElement owner &&
            seen.add(variable)
        ) {
            note(owner.asType());
            if (variable.getConstantValue() != null) {
                constants.add(elements.getBinaryName(owner).toString());
            }
        }
        return super.scan(tree, unused);
    }

    private void note(TypeMirror type) {
        if (type == null) {
            return;
        }
        switch (type.getKind()) {
            case ARRAY -> note(((ArrayType) type).getComponentType());
            case DECLARED -> noteClass((TypeElement) ((DeclaredType) type).asElement());
            case EXECUTABLE -> {
                noteAll(((ExecutableType) type).getParameterTypes());
                noteAll(((ExecutableType) type).getThrownTypes());
            }
            default -> {
            }
        }
    }

    private void noteAll(List<? extends TypeMirror> types) {
        for (TypeMirror type : types) {
            note(type);
        }
    }

    private void noteClass(TypeElement type) {
        if (seen.add(type)) {
            classes.add(elements.getBinaryName(type).toString());
            note(type.getSuperclass());
            noteAll(type.getInterfaces());
        }
    }

    /** Adds a top-level class to the signature. Classes are analysed in no fixed order. */
    void sign(TypeElement type) {
        StringBuilder text = new StringBuilder();
        describe(type, text);
        signature += new Digest().add(text).value();
    }

    private static void describe(Element element, StringBuilder text) {
        text.append(element.getKind()).append(element.getModifiers());
        text.append(element.getAnnotationMirrors()).append(element.getSimpleName());
        text.append(' ').append(element.asType());
        if (element instanceof VariableElement variable) {
            text.append('=').append(variable.getConstantValue());
        } else if (element instanceof TypeParameterElement parameter) {
            text.append(parameter.getBounds());
        } else if (element instanceof ExecutableElement method) {
            text.append(method.isVarArgs()).append(method.getThrownTypes());
            text.append(method.getDefaultValue());
            describeAll(method.getTypeParameters(), text);
        } else if (element instanceof TypeElement type) {
            text.append(type.getSuperclass()).append(type.getInterfaces());
            text.append(type.getPermittedSubclasses());
            describeAll(type.getTypeParameters(), text);
            describeAll(type.getEnclosedElements(), text);
        }
        text.append(';');
    }

    private static void describeAll(List<? extends Element> elements, StringBuilder text) {
        for (Element element : elements) {
            if (
                element instanceof TypeElement || !element.getModifiers().contains(Modifier.PRIVATE)
            ) {
                describe(element, text);
            }
        }
    }
}
