;;; emacs.el --- A session in Emacs, which prints the diagnostic that it sees  -*- lexical-binding: t -*-

(require 'cl-lib)
(require 'eglot)

(defun await (condition)
  "Let the server talk until CONDITION gives something, and return that."
  (with-timeout (100 (error "Gave up waiting for %S" condition))
    (cl-loop thereis (funcall condition) do (accept-process-output nil 0.02))))

;; Where Emacs asks its user to choose.
(advice-add 'completing-read :override
            (lambda (_prompt choices &rest _)
              (let ((first (car choices))) (if (consp first) (car first) first))))

(find-file "src/range.js")
(call-interactively #'eglot)
(flymake-start)
(let ((diagnostic (await (lambda () (car (flymake-diagnostics))))))
  (princ (flymake-diagnostic-text diagnostic))
  (goto-char (flymake-diagnostic-beg diagnostic))
  (let ((last-nonmenu-event t))
    (call-interactively #'eglot-code-actions)))
(save-buffer)
(await (lambda () (not (flymake-diagnostics))))
