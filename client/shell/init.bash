# shellcheck shell=bash disable=SC2154
# Keeps darn's segment in DARN_PROMPT, and starts PS1 with it unless PS1 places it elsewhere.

__darn_update_prompt() {
    local status=$?
    DARN_PROMPT=$("$__darn_program" prompt bash 2>/dev/null)
    DARN_PROMPT+=${DARN_PROMPT:+ }
    # shellcheck disable=SC2016
    [[ ${PS1-} == *DARN_PROMPT* ]] || PS1='${DARN_PROMPT}'${PS1-}
    return "$status"
}

# Last, so that it follows a theme that sets PS1 anew each time.
if [[ ${PROMPT_COMMAND[*]-} != *__darn_update_prompt* ]]; then
    if [[ $(declare -p PROMPT_COMMAND 2>/dev/null) == 'declare -a'* ]]; then
        PROMPT_COMMAND+=(__darn_update_prompt)
    else
        # shellcheck disable=SC2128,SC2178
        PROMPT_COMMAND=${PROMPT_COMMAND:+$PROMPT_COMMAND$'\n'}__darn_update_prompt
    fi
fi
