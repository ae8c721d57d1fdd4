# Starts the prompt with darn's segment. A prompt that calls darn_prompt itself is left alone.

function darn_prompt --description "Print darn's segment and a space, or nothing"
    set -l segment ($__darn_program prompt ansi 2>/dev/null)
    set --query segment[1]; and printf '%s ' $segment
end

if not functions fish_prompt fish_right_prompt | string match --quiet '*darn_prompt*'
    functions --erase __darn_inner_prompt
    functions --copy fish_prompt __darn_inner_prompt

    function fish_prompt
        # First, so that it sees the status of the user's command.
        set -l inner (__darn_inner_prompt)
        darn_prompt
        string join \n -- $inner
    end
end
