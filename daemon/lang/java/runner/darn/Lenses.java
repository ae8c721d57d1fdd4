package darn;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The code that stands for each lens of a request. Java cannot evaluate text over captured values,
 * so a lens's expressions are compiled in its place, as one boolean expression.
 */
final class Lenses {

    private final Map<Integer, String> texts = new HashMap<>();

    /** For screening: the code evaluates whichever variants its Convoy asks for. */
    static Lenses ofVariants(List<Message> variants) {
        Map<Integer, StringBuilder> arms = new HashMap<>();
        for (int i = 0; i < variants.size(); i++) {
            Message variant = variants.get(i);
            if (variant.has("lens")) {
                arms.computeIfAbsent((int) variant.number("lens"), key -> new StringBuilder())
                    .append("case " + i + "->")
                    .append(Schemata.markExpression(i, variant.text("expression")))
                    .append(';');
            }
        }
        Lenses lenses = new Lenses();
        arms.forEach((lens, cases) ->
            lenses.put(
                lens,
                "darn.Convoy.Visit $v=darn.Hooks.visit();" +
                    "while($v.next())try{$v.tell(switch($v.variant()){" +
                    cases +
                    "default->false;});}" +
                    "catch(java.lang.RuntimeException $e){$v.threw($e);}",
                "$v.value()"
            )
        );
        return lenses;
    }

    /** For asking the compiler about each lens's `expressions`. The code never runs. */
    static Lenses ofQuestions(List<Message> asked) {
        Lenses lenses = new Lenses();
        for (int lens = 0; lens < asked.size(); lens++) {
            String expressions = String.join("\n,", asked.get(lens).texts("expressions"));
            lenses.put(
                lens,
                "darn.Hooks.ask(" + lens + ",new Object[]{" + expressions + "\n});",
                "false"
            );
        }
        return lenses;
    }

    private void put(int lens, String statements, String value) {
        texts.put(
            lens,
            "darn.Hooks.give(switch(0){default->{" + statements + "yield " + value + ";}})"
        );
    }

    String text(int lens) {
        return texts.getOrDefault(lens, "darn.Hooks.give(false)");
    }
}
