package darn;

import java.util.BitSet;
import java.util.List;

/** `screen`: runs trials on variants that are switched in without compiling again. */
final class ScreenRequest implements Request {

    /** What earlier requests for the same schemata found; see Screening. */
    private final BitSet sticky = new BitSet();

    @Override
    public Message answer(Session session, Message request) {
        List<Message> trials = request.objects("trials");
        Build build = session.build();

        if (!request.texts("changed").isEmpty()) {
            sticky.clear();
        }
        Screening screening = new Screening(
            session,
            request.objects("variants"),
            sticky,
            build.focus(Lenses.ofVariants(request.objects("variants")))
        );
        build.update();
        Probes.take();
        for (int at = 0; at < trials.size(); at++) {
            screening.hold(new Trial(at, trials.get(at)));
        }
        return screening.summary();
    }
}
