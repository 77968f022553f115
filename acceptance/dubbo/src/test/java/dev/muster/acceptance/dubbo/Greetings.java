package dev.muster.acceptance.dubbo;

public interface Greetings {
    String greet(String name);
}
