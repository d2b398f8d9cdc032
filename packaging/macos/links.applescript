on showLibrary(tail)
	do shell script "$command " & tail & " >/dev/null 2>&1 &"
end showLibrary

on open location theLink
	showLibrary(quoted form of theLink)
end open location

on run
	showLibrary("")
end run
