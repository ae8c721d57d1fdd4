package darn;

import java.util.ArrayList;
import java.util.List;

/** `survey`: what a test in the first module's package could call. */
final class SurveyRequest implements Request {

    @Override
    public Message answer(Session session, Message request) {
        Venue venue = Venue.open(session, request);
        List<Class<?>> classes = new ArrayList<>();

        for (String path : request.texts("modules")) {
            classes.addAll(venue.classesOf(path));
        }
        venue.settleIn(classes.isEmpty() ? "" : classes.get(0).getPackageName());
        return new Message()
            .with("callables", new Callables(venue).survey(classes))
            .with("errors", new Message());
    }
}
