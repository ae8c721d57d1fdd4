import org.junit.runner.JUnitCore;
import org.junit.runner.Request;

/** Runs the test that a class's name and a method's name give, and exits with 1 if it fails. */
public final class OneTest {

    private OneTest() {}

    public static void main(String[] arguments) throws ClassNotFoundException {
        Request test = Request.method(Class.forName(arguments[0]), arguments[1]);
        System.exit(new JUnitCore().run(test).wasSuccessful() ? 0 : 1);
    }
}
