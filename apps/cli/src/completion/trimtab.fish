# Add to ~/.config/fish/config.fish: trimtab completion fish | source
function __trimtab_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    trimtab complete -- $words[2..] "$typed" 2>/dev/null
end
complete -c trimtab -f -a '(__trimtab_complete)'
