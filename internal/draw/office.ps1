# Saves documents in the current folder as PDF, through Word or PowerPoint.
# The first argument is Word or PowerPoint, and the rest are the files.
$ErrorActionPreference = 'Stop'
$name, $files = $args
$app = New-Object -ComObject "$name.Application"
$security = $app.AutomationSecurity
try {
    $app.AutomationSecurity = 3 # no macro runs
    foreach ($file in $files) {
        $path = Join-Path (Get-Location).ProviderPath $file
        $pdf = [IO.Path]::ChangeExtension($path, 'pdf')
        if ($name -eq 'Word') {
            $app.DisplayAlerts = 0
            $document = $app.Documents.Open($path, $false, $true, $false) # no questions, read-only, not a recent file
            try { $document.ExportAsFixedFormat($pdf, 17) } finally { $document.Close(0) }
        } else {
            $deck = $app.Presentations.Open($path, -1, 0, 0) # read-only, no window
            try { $deck.SaveCopyAs($pdf, 32) } finally { $deck.Close() }
        }
    }
} finally {
    $app.AutomationSecurity = $security
    # There is only ever one PowerPoint, and the user may be working in it.
    if ($app.Documents.Count + $app.Presentations.Count -eq 0) { $app.Quit() }
}
