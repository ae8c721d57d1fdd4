# Starts PROMPT with darn's segment, unless PROMPT or RPROMPT has $DARN_PROMPT in it already.
# The segment travels in psvar, since turning PROMPT_SUBST on would expand the rest of the prompt too.

typeset -g DARN_PROMPT='%(71V.%F{%72v}%71v%f .)'

__darn_update_prompt() {
    emulate -L zsh
    local -a match mbegin mend
    local segment=$("$__darn_program" prompt zsh 2>/dev/null)
    if [[ $segment =~ '^%F[{](.)[}](.*)%f$' ]]; then
        psvar[71]=$match[2] psvar[72]=$match[1]
    else
        psvar[71]=$segment psvar[72]=default
    fi
    [[ $PROMPT$RPROMPT == *"$DARN_PROMPT"* ]] || PROMPT=$DARN_PROMPT$PROMPT
}

autoload -Uz add-zsh-hook
add-zsh-hook precmd __darn_update_prompt
