package disk

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// createLike creates a file under its model's access list, so that its
// contents are never open to more people than the model's.
func createLike(path, model string) (*os.File, error) {
	list := ownAccessList(model)
	if list == nil {
		return createNew(path, 0o666)
	}
	names, err := wide(path)
	if err != nil {
		return nil, err
	}
	security := windows.SecurityAttributes{SecurityDescriptor: list}
	security.Length = uint32(unsafe.Sizeof(security))
	handle, err := windows.CreateFile(names[0], windows.GENERIC_WRITE, shareAll, &security, windows.CREATE_NEW, windows.FILE_ATTRIBUTE_NORMAL, 0)
	if err != nil {
		return nil, err
	}
	return os.NewFile(uintptr(handle), path), nil
}

// copyAttributes has nothing to add to createLike and ReplaceFileW.
func copyAttributes(*os.File, string) error { return nil }

// ownAccessList returns a descriptor that holds the access list of path. It
// returns nil if the file only inherits from its folder, or if the disk has no
// such lists.
func ownAccessList(path string) *windows.SECURITY_DESCRIPTOR {
	path, err := extended(path)
	if err != nil {
		return nil
	}
	descriptor, err := windows.GetNamedSecurityInfo(path, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION)
	if err != nil || descriptor == nil {
		return nil
	}
	if control, _, err := descriptor.Control(); err == nil && control&windows.SE_DACL_PROTECTED != 0 {
		return descriptor
	}
	list, _, err := descriptor.DACL()
	if err != nil || list == nil {
		return nil
	}
	for i := range uint32(list.AceCount) {
		var entry *windows.ACCESS_ALLOWED_ACE
		if windows.GetAce(list, i, &entry) == nil && entry.Header.AceFlags&windows.INHERITED_ACE == 0 {
			return descriptor
		}
	}
	return nil
}
