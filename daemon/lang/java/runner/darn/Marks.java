package darn;

import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;

/** The signs by which frameworks know their classes, by name, since the runner links to none. */
final class Marks {

    private final Set<Class<?>> visited = new HashSet<>();
    private final Set<String> supertypes = new HashSet<>();
    private final Set<String> annotations = new HashSet<>();
    private boolean hasTestMethod;
    private boolean hasSuite;

    Marks(Class<?> type) {
        visit(type);
    }

    private void visit(Class<?> type) {
        if (type == null || type.getClassLoader() == null || !visited.add(type)) {
            return;
        }
        supertypes.add(type.getName());
        note(type);
        for (Method method : type.getDeclaredMethods()) {
            note(method);
            hasTestMethod |= method.getName().startsWith("test");
            hasSuite |=
                Modifier.isStatic(method.getModifiers()) &&
                method.getName().equals("suite") &&
                method.getReturnType().getName().startsWith("junit.framework.");
        }
        // An inner class may be annotated to be a group of tests.
        for (Class<?> inner : type.getDeclaredClasses()) {
            if (!Modifier.isStatic(inner.getModifiers())) {
                note(inner);
            }
        }
        visit(type.getSuperclass());
        for (Class<?> implemented : type.getInterfaces()) {
            visit(implemented);
        }
    }

    /** With the annotations on annotations, which JUnit 5 follows. */
    private void note(AnnotatedElement element) {
        for (Annotation annotation : element.getDeclaredAnnotations()) {
            if (annotations.add(annotation.annotationType().getName())) {
                note(annotation.annotationType());
            }
        }
    }

    boolean has(String annotation) {
        return annotations.contains(annotation);
    }

    /** Beside JUnit 4's tests, a `suite` method is only a bridge for old tools. */
    boolean isJUnit3() {
        return supertypes.contains("junit.framework.TestCase")
            ? hasSuite || hasTestMethod
            : hasSuite && !has("org.junit.Test");
    }

    /** Whether an engine of the JUnit Platform may want it. */
    boolean isTestable() {
        return (
            has("org.junit.platform.commons.annotation.Testable") ||
            has("org.junit.jupiter.api.Nested")
        );
    }
}
