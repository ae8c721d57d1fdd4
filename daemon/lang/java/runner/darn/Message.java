package darn;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A JSON object. A member that is missing reads as empty, zero or false. */
final class Message {

    private final Map<String, Object> members = new LinkedHashMap<>();

    static Message event(String name) {
        return new Message().with("event", name);
    }

    /** Sets a member, unless the value is null. */
    Message with(String name, Object value) {
        if (value != null) {
            members.put(name, value);
        }
        return this;
    }

    Map<String, Object> members() {
        return members;
    }

    boolean has(String name) {
        return members.containsKey(name);
    }

    String text(String name) {
        return members.get(name) instanceof String text ? text : "";
    }

    long number(String name) {
        return members.get(name) instanceof Number number ? number.longValue() : 0;
    }

    boolean flag(String name) {
        return Boolean.TRUE.equals(members.get(name));
    }

    Message object(String name) {
        return members.get(name) instanceof Message object ? object : new Message();
    }

    List<Message> objects(String name) {
        return list(name, Message.class);
    }

    List<String> texts(String name) {
        return list(name, String.class);
    }

    int[] numbers(String name) {
        List<Number> numbers = list(name, Number.class);
        int[] values = new int[numbers.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = numbers.get(i).intValue();
        }
        return values;
    }

    private <T> List<T> list(String name, Class<T> type) {
        List<T> items = new ArrayList<>();
        if (members.get(name) instanceof List<?> list) {
            for (Object item : list) {
                items.add(type.cast(item));
            }
        }
        return items;
    }
}
