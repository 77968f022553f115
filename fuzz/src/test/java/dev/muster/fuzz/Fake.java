package dev.muster.fuzz;

import java.lang.reflect.Proxy;

/** Stands in for one of Vert.x's wide interfaces, so that no target opens a socket. */
public final class Fake {
    /** The answer for a method that does nothing, and returns nothing or its receiver. */
    public static final Object NOTHING = new Object();

    private Fake() {}

    public interface Answers {
        Object to(String method, Object[] arguments);
    }

    public static <T> T of(Class<T> type, Answers answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(), new Class<?>[] {type}, (self, method, arguments) -> switch (method.getName()) {
                    case "hashCode" -> System.identityHashCode(self);
                    case "equals" -> self == arguments[0];
                    case "toString" -> type.getSimpleName();
                    default -> {
                        Object answer = answers.to(method.getName(), arguments);
                        if (answer != NOTHING) yield answer;
                        if (method.getReturnType() == void.class
                                || method.getReturnType().isInstance(self)) yield self;
                        throw new UnsupportedOperationException("the fake has no answer to " + method);
                    }
                }));
    }
}
