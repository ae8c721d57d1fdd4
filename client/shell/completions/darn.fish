# Completion of darn for fish. `darn complete` knows the commands and their options.

function __darn_complete
    set -l words (commandline --current-process --cut-at-cursor --tokenize)
    set -l current (commandline --current-token --cut-at-cursor)
    set -l lines ($words[1] complete -- $words[2..] "$current" 2>/dev/null)
    switch "$lines[1]"
        case :files
            __fish_complete_path "$current"
        case :folders
            __fish_complete_directories "$current"
        case '*'
            string join \n -- $lines
    end
end

complete --command darn --no-files --keep-order --arguments '(__darn_complete)'
